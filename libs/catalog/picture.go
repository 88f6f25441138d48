package catalog

// PicturesPerReply is the most pictures that a reply with a budget names, and that one MCP reply sends.
const PicturesPerReply = 4

// Picture is a page of a PDF that has been saved as a JPEG file, because its content is not text.
type Picture struct {
	Page     int    `json:"page"`
	FilePath string `json:"filePath"`
}

// ViewIn returns the view that a result has, or nil.
func ViewIn(result Result) *ViewPart {
	switch result := result.(type) {
	case *View:
		return &result.ViewPart
	case *Navigated:
		return result.View
	case *Acted:
		return result.View
	}
	return nil
}

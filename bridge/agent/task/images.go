package task

import (
	"fmt"

	"gateway/bridge/model/llm"
	"gateway/libs/catalog"
	"gateway/libs/imageparts"
)

// attachImages gives the model the screenshot in a call's result, if there is one.
func attachImages(call *llm.Call, result catalog.Result) {
	captured, ok := result.(*catalog.Captured)
	if !ok || captured.Screenshot == nil || call.Failed {
		return
	}
	parts, err := imageparts.Cut(captured.Screenshot, 0)
	if err != nil {
		call.Result += fmt.Sprintf("\nYou cannot see this picture: %v. Capture the viewport or one element.", err)
		return
	}
	for _, part := range parts {
		call.Images = append(call.Images, llm.Image{MimeType: part.MimeType, Data: part.Data})
		if part.Caption != "" {
			call.Result += "\n" + part.Caption
		}
	}
	if len(parts) < imageparts.Count(captured.Screenshot) {
		call.Result += "\nYou see only those parts. For the rest, scroll and capture the viewport."
	}
}

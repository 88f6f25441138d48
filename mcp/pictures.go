package mcp

import (
	"fmt"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
)

// attachPictures adds the first pictures of a PDF's pages to an answer whose text names their files.
func attachPictures(answer *sdk.CallToolResult, pictures []catalog.Picture) {
	size := 0
	for i, picture := range pictures {
		data, err := os.ReadFile(picture.FilePath)
		size += len(data)
		if err != nil || i == catalog.PicturesPerReply || size > maxReplyBytes {
			addLine(answer, fmt.Sprintf("from page %d on, no picture is attached: use a smaller budget", picture.Page))
			return
		}
		answer.Content = append(answer.Content, &sdk.ImageContent{Data: data, MIMEType: "image/jpeg"})
	}
}

package mcp

import (
	"context"

	"encoding/json"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// playbook is an entry in the index of the guides that the server offers as resources.
type playbook struct {
	Name  string `json:"name"`
	URI   string `json:"uri"`
	About string `json:"description"`
}

// addResources offers the guides under gateway:// URIs.
func addResources(s *sdk.Server) {
	add := func(path, about, mimeType, content string) string {
		uri := "gateway://" + path
		s.AddResource(
			&sdk.Resource{URI: uri, Name: path, Description: about, MIMEType: mimeType},
			func(context.Context, *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
				return &sdk.ReadResourceResult{
					Contents: []*sdk.ResourceContents{{URI: uri, MIMEType: mimeType, Text: content}},
				}, nil
			},
		)
		return uri
	}
	const markdown = "text/markdown"
	add("skills/guide", "How to drive the browser", markdown, guide())
	add("tools/recommended", "Which tool to use for each job", markdown, readText("recommended"))
	playbooks := []playbook{
		{Name: "primitives-and-workflows", About: "Acting, waiting, and what to do after each error"},
		{Name: "selector-and-som", About: "Choosing targets, and how long marks last"},
		{Name: "browser-navigation", About: "Tabs, downloads and saved sign-ins"},
		{Name: "debugging", About: "Finding the bug, the slow function or the broken layout in your own app"},
		{Name: "captcha-and-anti-bot", About: "Walls that only a person may pass"},
	}
	for i, book := range playbooks {
		playbooks[i].URI = add("okf/partitions/"+book.Name, book.About, markdown, readText(book.Name))
	}
	manifest, _ := json.Marshal(map[string]any{"playbooks": playbooks}) // Strings always encode.
	add("okf/manifest", "The index of the playbooks", "application/json", string(manifest))
}

package e2e

import (
	"context"
	"encoding/json"
	_ "image/jpeg"
	_ "image/png"
	"path/filepath"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// args is a JSON object, usually the arguments of a tool.
type args = map[string]any

// mcpClient is a user's connection to gw-mcp.
type mcpClient struct {
	*user
	session *sdk.ClientSession
}

// connectMCP starts gw-mcp with some flags, and connects to it over standard input and output.
func (u *user) connectMCP(flags ...string) *mcpClient {
	return u.connectMCPOver(&sdk.CommandTransport{Command: u.command(filepath.Join(binaries, "gw-mcp"), flags...)}, nil)
}

// connectMCPOver connects to gw-mcp over any transport.
func (u *user) connectMCPOver(transport sdk.Transport, options *sdk.ClientOptions) *mcpClient {
	client := sdk.NewClient(&sdk.Implementation{Name: "Test Client"}, options)
	session, err := client.Connect(context.Background(), transport, nil)
	if err != nil {
		u.Fatal(err)
	}
	u.Cleanup(func() { _ = session.Close() })
	return &mcpClient{u, session}
}

// result calls a tool, and returns the whole MCP result.
func (c *mcpClient) result(tool string, arguments args) *sdk.CallToolResult {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	if err != nil {
		c.Fatal(err)
	}
	calledTools.Store(tool, true)
	return result
}

// delimiters removes the tags that gw-mcp puts around text from a page.
var delimiters = strings.NewReplacer("<page_content>\n", "", "\n</page_content>", "")

// call calls a tool, and returns its text without the page_content tags, and whether the call succeeded.
func (c *mcpClient) call(tool string, arguments args) (text string, ok bool) {
	c.Helper()
	text, ok = c.callRaw(tool, arguments)
	return delimiters.Replace(text), ok
}

// callRaw is like call, but keeps the page_content tags.
func (c *mcpClient) callRaw(tool string, arguments args) (text string, ok bool) {
	c.Helper()
	result := c.result(tool, arguments)
	text = result.Content[0].(*sdk.TextContent).Text
	c.Logf("%s %v\n%.1500s", tool, arguments, text)
	return text, !result.IsError
}

// mustCall is like call, but ends the test if the tool fails.
func (c *mcpClient) mustCall(tool string, arguments args) string {
	c.Helper()
	text, ok := c.call(tool, arguments)
	if !ok {
		c.Fatalf("%s failed", tool)
	}
	return text
}

// refuses checks that a call fails with the given error code.
func (c *mcpClient) refuses(code, tool string, arguments args) {
	c.Helper()
	text, ok := c.call(tool, arguments)
	if ok || !strings.Contains(text, code+": ") {
		c.Errorf("%s %v is not %s", tool, arguments, code)
	}
}

// listTools returns the listed tools by name, and the size of the list as JSON.
func (c *mcpClient) listTools() (tools map[string]*sdk.Tool, bytes int) {
	list, err := c.session.ListTools(c.Context(), nil)
	if err != nil {
		c.Fatal(err)
	}
	tools = map[string]*sdk.Tool{}
	for _, tool := range list.Tools {
		tools[tool.Name] = tool
	}
	data, _ := json.Marshal(args{"tools": list.Tools})
	return tools, len(data)
}

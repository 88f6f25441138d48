package llm

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Tool describes a tool that the model may call.
type Tool struct {
	Name, Help string
	Schema     *jsonschema.Schema
}

// parameters returns the JSON Schema of the tool's arguments. Some servers refuse one that leaves out an empty member.
func (t Tool) parameters() map[string]any {
	properties := t.Schema.Properties
	if properties == nil {
		properties = map[string]*jsonschema.Schema{}
	}
	required := append([]string{}, t.Schema.Required...)
	return map[string]any{"type": "object", "properties": properties, "required": required}
}

// Image is an encoded picture.
type Image struct {
	MimeType string
	Data     []byte
}

func (i Image) base64() string { return base64.StdEncoding.EncodeToString(i.Data) }

// DataURL returns the picture as a data: URL.
func (i Image) DataURL() string { return "data:" + i.MimeType + ";base64," + i.base64() }

// Call is a request to run a tool. The caller fills in the fields from Result onwards.
type Call struct {
	ID, Name string
	Args     json.RawMessage

	Result string
	// Images are the pictures that belong to the result.
	Images []Image
	Failed bool
	// Malformed is set if the model's arguments were not a JSON object.
	Malformed bool
	// View is set if Result contains a page's text.
	View bool
}

// Turn is either a message from the user, or a reply from the model together with the results of its tool calls.
type Turn struct {
	FromModel bool
	Text      string
	// Images go with a user's message.
	Images []Image
	// Calls in a user's message were not made by the model, and it is told of them in text. Some APIs refuse a tool call
	// that lacks the model's own reasoning.
	Calls []*Call
	// HasSignedThinking is set if the reply has thinking that the server accepts back only while all earlier turns are
	// unchanged. The server itself then hides old results from the model. A caller that must edit a turn anyway has to
	// clear this field in all turns, which leaves their thinking out.
	HasSignedThinking bool

	// original is the reply in the form of the API that gave it. It has what the API requires back besides the text and
	// the calls, such as the model's reasoning.
	original any
}

// Request is a conversation for the model to continue.
type Request struct {
	// System is the system prompt.
	System string
	// Turns may contain only replies that Ask has returned for the same model.
	Turns []*Turn
	Tools []Tool
	// ReplySchema, if set, is the JSON Schema that the reply's text must satisfy.
	ReplySchema json.RawMessage
}

// Reply is the model's next turn.
type Reply struct {
	Turn
	// Model is the name that the server reports for the model.
	Model string
	// Tokens counts the input and output tokens of the request.
	Tokens int
}

// withUserTurnsMerged returns a conversation in which each run of user's messages is one turn, with its calls written
// out as text. Many chat templates refuse two user's messages in a row.
func withUserTurnsMerged(turns []*Turn) (merged []*Turn) {
	for _, turn := range turns {
		if turn.FromModel {
			merged = append(merged, turn)
			continue
		}
		if len(merged) == 0 || merged[len(merged)-1].FromModel {
			merged = append(merged, &Turn{})
		}
		message := merged[len(merged)-1]
		paragraphs := []string{message.Text, turn.Text}
		message.Images = append(message.Images, turn.Images...)
		for _, call := range turn.Calls {
			const format = "The tool %s has already been called with %s. Its result:\n%s"
			paragraphs = append(paragraphs, fmt.Sprintf(format, call.Name, call.Args, call.Result))
		}
		message.Text = strings.Join(slices.DeleteFunc(paragraphs, isBlank), "\n\n")
	}
	return merged
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

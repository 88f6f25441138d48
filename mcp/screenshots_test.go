package mcp

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"math/rand/v2"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

func screenshotOf(t *testing.T, picture image.Image, area catalog.Rect) *catalog.Screenshot {
	t.Helper()
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, picture); err != nil {
		t.Fatal(err)
	}
	size := picture.Bounds().Size()
	return &catalog.Screenshot{Width: size.X, Height: size.Y, MimeType: "image/png", Image: encoded.Bytes(), Area: area}
}

func textOf(answer *sdk.CallToolResult) string { return answer.Content[0].(*sdk.TextContent).Text }

func TestTheLastPartsComeOnRequestAndSayWhatTheyShow(t *testing.T) {
	picture := image.NewGray(image.Rect(0, 0, 50, 7548))
	picture.SetGray(10, 7000, color.Gray{Y: 255})
	var sent screenshots
	first := textAnswer("")
	if err := sent.attach(
		first,
		screenshotOf(t, picture, catalog.Rect{Y: -300, Width: 100, Height: 15096}),
	); err != nil {
		t.Fatal(err)
	}
	const rest = `{"id":"s1","from":5}`
	if len(first.Content) != 5 || !strings.Contains(textOf(first), `"screenshot_parts","arguments":`+rest) {
		t.Fatalf("%d blocks: %s", len(first.Content), textOf(first))
	}
	last, err := sent.moreParts(json.RawMessage(rest))
	if err != nil || len(last.Content) != 2 {
		t.Fatal(last, err)
	}
	if !strings.Contains(textOf(last), "part 5 of 5 (50x1548) shows x 0 to 100 and y 11700 to 14796") {
		t.Error(textOf(last))
	}
	part, err := png.Decode(bytes.NewReader(last.Content[1].(*sdk.ImageContent).Data))
	if err != nil || color.GrayModel.Convert(part.At(10, 1000)) != (color.Gray{Y: 255}) {
		t.Errorf("the white pixel has moved: %v", err)
	}
	for arguments, want := range map[string]problem.Code{
		`{"id":"s1","from":6}`: problem.BadRequest,
		`{"id":"s2","from":1}`: problem.NotFound,
	} {
		if _, err := sent.moreParts(json.RawMessage(arguments)); !problem.Is(err, want) {
			t.Errorf("%s: got %v, want %s", arguments, err, want)
		}
	}
}

func TestAReplyWithNoiseStaysUnderOneMegabyte(t *testing.T) {
	noise := image.NewGray(image.Rect(0, 0, 1000, 2100))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	answer := textAnswer("")
	err := new(screenshots).attach(answer, screenshotOf(t, noise, catalog.Rect{}))
	encoded, _ := json.Marshal(answer)
	if err != nil || len(encoded) > 1_000_000 || len(answer.Content) != 2 ||
		!strings.Contains(textOf(answer), `"from":2`) {
		t.Errorf("%d bytes in %d blocks, %v: %s", len(encoded), len(answer.Content), err, textOf(answer))
	}
}

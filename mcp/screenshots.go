package mcp

import (
	"encoding/json"
	"fmt"
	"image"
	"math"
	"slices"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
	"gateway/libs/heap"
	"gateway/libs/problem"
)

// maxKeptScreenshots is how many screenshots with unsent parts are kept for one client.
const maxKeptScreenshots = 4

// screenshots sends screenshots to one client, and keeps the latest ones that did not fit in one reply.
type screenshots struct {
	mu     sync.Mutex
	kept   []keptScreenshot
	lastID int
}

type keptScreenshot struct {
	id string
	*catalog.Screenshot
}

// attach adds a screenshot to an answer: as it is if models take it, and else its first parts.
func (s *screenshots) attach(answer *sdk.CallToolResult, shot *catalog.Screenshot) error {
	if max(shot.Width, shot.Height) > maxImageSide || len(shot.Image) > maxImageBytes {
		return s.attachParts(answer, keptScreenshot{Screenshot: shot}, 1)
	}
	answer.Content = append(answer.Content, &sdk.ImageContent{Data: shot.Image, MIMEType: shot.MimeType})
	whole := image.Rect(0, 0, shot.Width, shot.Height)
	showsViewportPixels := shot.Area == catalog.Rect{Width: float64(shot.Width), Height: float64(shot.Height)}
	if !showsViewportPixels && shot.Area.Width > 0 {
		addLine(answer, "the image "+describeArea(shot, whole))
	}
	return nil
}

// moreParts answers screenshot_parts.
func (s *screenshots) moreParts(arguments json.RawMessage) (*sdk.CallToolResult, error) {
	args, err := partsTool.Decode(arguments)
	if err != nil {
		return nil, err
	}
	shot, isKept := s.find(args.ID)
	if !isKept {
		return nil, problem.New(problem.NotFound, "no screenshot with the id %.20q is kept", args.ID).
			Try("only the latest %d are: take another", maxKeptScreenshots)
	}
	answer := textAnswer("screenshot " + shot.id + ", as it was when it was taken")
	return answer, s.attachParts(answer, shot, args.From)
}

// attachParts adds as many parts as one reply takes, from the given number on, and a line about each.
func (s *screenshots) attachParts(answer *sdk.CallToolResult, shot keptScreenshot, from int) error {
	layout := layOut(shot.Screenshot)
	count := len(layout.parts)
	if from < 1 || from > count {
		return problem.New(problem.BadRequest, "the screenshot has no part %d", from).Try("give 1 to %d", count)
	}
	images, err := layout.render(shot.Screenshot, from-1)
	heap.NoteWork(shot.Width * shot.Height)
	if err != nil {
		return problem.New(problem.Unreadable, "the screenshot in %s cannot be sent: %v", shot.FilePath, err).
			Try("take another, of the viewport or of one element")
	}
	for i, content := range images {
		answer.Content = append(answer.Content, content)
		part := layout.parts[from-1+i]
		size := layout.sizeOf(part)
		line := fmt.Sprintf("part %d of %d (%dx%d)", from+i, count, size.X, size.Y)
		if shot.Area.Width > 0 {
			line += " " + describeArea(shot.Screenshot, part)
		}
		addLine(answer, line)
	}
	if next := from + len(images); next <= count {
		if shot.id == "" {
			shot.id = s.keep(shot.Screenshot)
		}
		addLine(answer, "for the next parts, use "+callHint(partsTool.Entry, partsArgs{ID: shot.id, From: next}))
	}
	return nil
}

// describeArea says what a rectangle of a screenshot's pixels shows, in the coordinates that act takes.
func describeArea(shot *catalog.Screenshot, pixels image.Rectangle) string {
	x := func(pixel int) int {
		return int(math.Round(shot.Area.X + float64(pixel)*shot.Area.Width/float64(shot.Width)))
	}
	y := func(pixel int) int {
		return int(math.Round(shot.Area.Y + float64(pixel)*shot.Area.Height/float64(shot.Height)))
	}
	const format = "shows x %d to %d and y %d to %d, counted from the viewport's corner"
	return fmt.Sprintf(format, x(pixels.Min.X), x(pixels.Max.X), y(pixels.Min.Y), y(pixels.Max.Y))
}

func (s *screenshots) keep(shot *catalog.Screenshot) (id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastID++
	id = fmt.Sprint("s", s.lastID)
	s.kept = append(s.kept, keptScreenshot{id, shot})
	s.kept = slices.Delete(s.kept, 0, max(0, len(s.kept)-maxKeptScreenshots))
	return id
}

func (s *screenshots) find(id string) (keptScreenshot, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, shot := range s.kept {
		if shot.id == id {
			return shot, true
		}
	}
	return keptScreenshot{}, false
}

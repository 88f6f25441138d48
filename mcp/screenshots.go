package mcp

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
	"gateway/libs/heap"
	"gateway/libs/imageparts"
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
	return s.attachParts(answer, keptScreenshot{Screenshot: shot}, 1)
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
	count := imageparts.Count(shot.Screenshot)
	if from < 1 || from > count {
		return problem.New(problem.BadRequest, "the screenshot has no part %d", from).Try("give 1 to %d", count)
	}
	images, err := imageparts.Cut(shot.Screenshot, from-1)
	heap.NoteWork(shot.Width * shot.Height)
	if err != nil {
		return problem.New(problem.Unreadable, "the screenshot in %s cannot be sent: %v", shot.FilePath, err).
			Try("take another, of the viewport or of one element")
	}
	for _, part := range images {
		answer.Content = append(answer.Content, &sdk.ImageContent{Data: part.Data, MIMEType: part.MimeType})
		if part.Caption != "" {
			addLine(answer, part.Caption)
		}
	}
	if next := from + len(images); next <= count {
		if shot.id == "" {
			shot.id = s.keep(shot.Screenshot)
		}
		addLine(answer, "for the next parts, use "+callHint(partsTool.Entry, partsArgs{ID: shot.id, From: next}))
	}
	return nil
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

package source

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// maxShownFrames limits the frames of a short stack.
const maxShownFrames = 6

// Frame is one call in a stack.
type Frame struct {
	Function string
	Position
	// Unparsed is the frame as the browser wrote it, if it has no position, such as "Array.map (<anonymous>)".
	Unparsed string
}

// Stack returns a stack with its frames in the sources, and the line that is most likely at fault: the innermost one
// that is not in a library. Unless isWhole is set, the frames of libraries are only counted.
func (r *Resolver) Stack(ctx context.Context, frames []Frame, isWhole bool) catalog.Trace {
	var trace catalog.Trace
	var lines []string
	var firstInLibrary *Frame
	omitted := 0
	for i, frame := range frames {
		if frame.Unparsed != "" {
			if isWhole {
				lines = append(lines, "at "+frame.Unparsed)
			}
			continue
		}
		// A library's own file is not read unless its frame is shown. Its source map may have megabytes.
		location := r.Served(frame.Position)
		isFull := len(lines) >= maxShownFrames && trace.Source != nil
		if isWhole || (!location.InLibrary && !isFull) {
			location = r.InScript(ctx, frame.Position)
		}
		if !location.InLibrary && trace.Source == nil {
			trace.Source = &location
		}
		if location.InLibrary && firstInLibrary == nil {
			firstInLibrary = &frames[i]
		}
		if isWhole || (!location.InLibrary && !isFull) {
			lines = append(lines, frameLine(frame, location))
		} else {
			omitted++
		}
	}
	if trace.Source == nil && firstInLibrary != nil {
		trace.Source = new(r.InScript(ctx, firstInLibrary.Position))
		if !isWhole {
			lines = slices.Insert(lines, 0, frameLine(*firstInLibrary, *trace.Source))
			omitted--
		}
	}
	if omitted > 0 {
		lines = append(lines, "… "+textfmt.Count(omitted, "more frame"))
	}
	trace.Stack = strings.Join(lines, "\n")
	return trace
}

func frameLine(frame Frame, location catalog.SourceLocation) string {
	return fmt.Sprintf("at %s (%s)", cmp.Or(frame.Function, "<anonymous>"), location)
}

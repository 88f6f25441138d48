package capture

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/source"
	"gateway/libs/textfmt"
)

const (
	// maxStackFrames allows for a framework's frames above the page's own.
	maxStackFrames    = 30
	maxFunctionLength = 100
	maxFrameURLLength = 1000
	// frameOverhead estimates the bytes of memory that a frame takes besides its texts.
	frameOverhead = 100
	// stackFramePrefix begins each frame in the text of a JavaScript Error.
	stackFramePrefix = "    at "
)

// framesOf converts a stack that the browser has reported. trace may be nil.
func framesOf(session *cdp.Session, trace *runtime.StackTrace) []source.Frame {
	var frames []source.Frame
	for ; trace != nil; trace = trace.Parent {
		for _, call := range trace.CallFrames {
			if len(frames) == maxStackFrames {
				return frames
			}
			frame := newFrame(session, call.FunctionName, call.URL, int(call.LineNumber), int(call.ColumnNumber))
			frame.ScriptID = string(call.ScriptID)
			frames = append(frames, frame)
		}
	}
	return frames
}

// newFrame returns a frame that runs now. Its line and column count from 0.
func newFrame(session *cdp.Session, function, url string, line, column int) source.Frame {
	return source.Frame{
		// The clones let the rest of a long text be garbage-collected.
		Function: strings.Clone(textfmt.Truncate(function, maxFunctionLength)),
		Position: source.Position{
			URL:     strings.Clone(textfmt.Truncate(url, maxFrameURLLength)),
			Line:    line,
			Column:  column,
			Session: session,
			At:      time.Now().UnixMilli(),
		},
	}
}

// writtenFrame matches V8's "function (url:line:column)" and "url:line:column".
var writtenFrame = regexp.MustCompile(`^(?:(.*?) \(([a-z][\w+.-]*:\S+):(\d+):(\d+)\)|(?:async )?(\S+):(\d+):(\d+))$`)

// cutStack splits a text into the stack of the first Error in it, and the rest. reported is the stack that the browser
// has sent along, which knows the scripts' IDs.
func cutStack(session *cdp.Session, text string, reported []source.Frame) (rest string, frames []source.Frame) {
	var kept []string
	hasEnded := false
	for i, line := range strings.Split(text, "\n") {
		written, isFrame := strings.CutPrefix(line, stackFramePrefix)
		switch {
		case !isFrame || i == 0:
			kept = append(kept, line)
			hasEnded = len(frames) > 0
		case !hasEnded && len(frames) < maxStackFrames:
			frames = append(frames, parseFrame(session, written, reported))
		}
	}
	return strings.Join(kept, "\n"), frames
}

func parseFrame(session *cdp.Session, written string, reported []source.Frame) source.Frame {
	match := writtenFrame.FindStringSubmatch(written)
	if match == nil {
		return source.Frame{Unparsed: strings.Clone(textfmt.Truncate(written, maxFrameURLLength))}
	}
	// Only one of the pattern's two forms has matched, so the other's groups are empty.
	line, _ := strconv.Atoi(match[3] + match[6])
	column, _ := strconv.Atoi(match[4] + match[7])
	frame := newFrame(session, match[1], match[2]+match[5], line-1, column-1)
	for _, other := range reported {
		if other.URL == frame.URL && other.Line == frame.Line {
			frame.ScriptID = other.ScriptID
		}
	}
	return frame
}

func framesSize(frames []source.Frame) int {
	size := 0
	for _, frame := range frames {
		size += len(frame.Function) + len(frame.URL) + len(frame.Unparsed) + frameOverhead
	}
	return size
}

// Package terminal runs the person's shell, or another program of their choice, on a pseudo-terminal for the
// extension's side panel.
package terminal

import (
	"cmp"
	"context"
	"io"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"time"
	"unicode"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"github.com/creack/pty"

	"gateway/bridge/security/policy"
	"gateway/bridge/tab/page"
	"gateway/libs/textfmt"
)

const (
	maxMessageBytes = 1 << 20
	maxPasteChars   = 2000
	// switchInterval is how often a running terminal checks that it is still switched on.
	switchInterval = time.Second
	// hangUpTimeout is how long the program gets to exit after SIGHUP, before it is killed.
	hangUpTimeout = 2 * time.Second
)

// message is what the side panel sends. It holds the person's keys, or text from a page to paste, or a new size.
type message struct {
	Keys, Paste   string
	Columns, Rows uint16
}

// Serve runs the program and connects it to a WebSocket. It returns when the program exits, the side panel closes, or
// the person switches the terminal off. refresh reloads the settings.
func Serve(ctx context.Context, conn *websocket.Conn, limits *policy.Policy, refresh func(context.Context) error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	enabled := func() bool { return refresh(ctx) == nil && limits.Config().Terminal.Enabled }
	command := limits.Config().Terminal.Command
	// The reason for closing is the only way to report a failure, so an error in closing is ignored.
	if !enabled() {
		_ = conn.Close(websocket.StatusPolicyViolation, "The terminal is off.")
		return
	}
	program := newProgram(ctx, command)
	device, err := pty.StartWithSize(program, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		_ = conn.Close(websocket.StatusInternalError, textfmt.Truncate(err.Error(), 40))
		return
	}
	limits.Audit.Log(policy.Caller{}, "terminal", "started "+program.Args[0])
	conn.SetReadLimit(maxMessageBytes)
	go func() {
		defer cancel()
		_, _ = io.Copy(socketWriter{ctx, conn}, device) // It ends when the program does.
	}()
	go func() {
		defer cancel()
		forwardInput(ctx, conn, device)
	}()
	for page.Sleep(ctx, switchInterval) == nil {
		if !enabled() {
			break
		}
	}
	cancel()
	// The person has seen in the terminal how the program ended.
	_ = device.Close()
	_ = program.Wait()
	_ = conn.CloseNow()
}

// newProgram prepares a command, or the person's shell if command is empty, to run in the person's home folder.
func newProgram(ctx context.Context, command []string) *exec.Cmd {
	if len(command) == 0 {
		command = []string{cmp.Or(os.Getenv("SHELL"), "sh")}
	}
	program := exec.CommandContext(ctx, command[0], command[1:]...)
	program.Dir, _ = os.UserHomeDir() // Without a home folder, it starts in the host's folder.
	program.Env = append(os.Environ(), "TERM=xterm-256color")
	program.Cancel = func() error { return program.Process.Signal(syscall.SIGHUP) }
	program.WaitDelay = hangUpTimeout
	return program
}

// forwardInput applies the side panel's messages to the terminal, until either of them fails.
func forwardInput(ctx context.Context, conn *websocket.Conn, device *os.File) {
	for {
		var m message
		err := wsjson.Read(ctx, conn, &m)
		if err != nil {
			return
		}
		switch {
		case m.Columns > 0 && m.Rows > 0:
			err = pty.Setsize(device, &pty.Winsize{Cols: m.Columns, Rows: m.Rows})
		case m.Paste != "":
			_, err = io.WriteString(device, quoteForShell(m.Paste))
		default:
			_, err = io.WriteString(device, m.Keys)
		}
		if err != nil {
			return
		}
	}
}

// quoteForShell turns a page's text into one quoted word on one line, so that it holds no control key and a shell runs
// none of it. Quotes and backslashes become look-alikes rather than escapes, because shells differ in their escapes.
func quoteForShell(text string) string {
	harmless := strings.Map(func(r rune) rune {
		switch {
		case r == '\'':
			return '’'
		case r == '\\':
			return '⧵'
		case !unicode.IsGraphic(r):
			return ' '
		}
		return r
	}, textfmt.Truncate(text, maxPasteChars))
	return "'" + harmless + "' "
}

// socketWriter sends each write as one binary message.
type socketWriter struct {
	ctx  context.Context
	conn *websocket.Conn
}

func (w socketWriter) Write(data []byte) (int, error) {
	return len(data), w.conn.Write(w.ctx, websocket.MessageBinary, data)
}

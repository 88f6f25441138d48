// Package terminal runs the person's own program on a pseudo-terminal, for the extension's side panel.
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
	"gateway/bridge/session"
	"gateway/bridge/tab/page"
	"gateway/libs/textfmt"
)

const (
	largestMessage = 1 << 20
	longestPaste   = 2000
	checkInterval  = time.Second
	hangUpLimit    = 2 * time.Second
)

// message is one of: the person's keys, a page's text, or a new size.
type message struct {
	Keys, Paste   string
	Columns, Rows uint16
}

// inert makes a page's text one quoted word on one line. It has no key in it, and a shell would run none of it.
// Quotes and backslashes are replaced rather than escaped, since shells differ in how that is done.
func inert(text string) string {
	return "'" + strings.Map(func(r rune) rune {
		switch {
		case r == '\'':
			return '’'
		case r == '\\':
			return '⧵'
		case !unicode.IsGraphic(r):
			return ' '
		}
		return r
	}, textfmt.Truncate(text, longestPaste)) + "' "
}

// Serve returns when the program ends, the panel closes, or the person switches the terminal off.
func Serve(ctx context.Context, conn *websocket.Conn, limits *policy.Policy, enforcer *session.Enforcer) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	command := limits.Config().Terminal.Command
	if enforcer.RefreshPolicy(ctx) != nil || !limits.Config().Terminal.Enabled {
		_ = conn.Close(websocket.StatusPolicyViolation, "The terminal is off.") // There is nobody else to tell.
		return
	} else if len(command) == 0 {
		command = []string{cmp.Or(os.Getenv("SHELL"), "sh")}
	}
	program := exec.CommandContext(ctx, command[0], command[1:]...)
	program.Dir, _ = os.UserHomeDir() // With none, it begins where the host is.
	program.Env = append(os.Environ(), "TERM=xterm-256color")
	program.Cancel, program.WaitDelay = func() error { return program.Process.Signal(syscall.SIGHUP) }, hangUpLimit
	device, err := pty.StartWithSize(program, &pty.Winsize{Cols: 80, Rows: 24})
	if err != nil {
		_ = conn.Close(
			websocket.StatusInternalError,
			textfmt.Truncate(err.Error(), 40),
		) // There is nobody else to tell.
		return
	}
	limits.Audit.Note(policy.Caller{}, "terminal", "started "+command[0])
	conn.SetReadLimit(largestMessage)
	go func() {
		defer cancel()
		_, _ = io.Copy(output{ctx, conn}, device) // It ends with the program.
	}()
	go func() {
		defer cancel()
		for {
			var got message
			if wsjson.Read(ctx, conn, &got) != nil || take(device, got) != nil {
				return
			}
		}
	}()
	for page.Sleep(ctx, checkInterval) == nil && enforcer.RefreshPolicy(ctx) == nil && limits.Config().Terminal.Enabled {
	}
	cancel()
	_, _, _ = device.Close(), program.Wait(), conn.CloseNow() // How it has ended was on its screen.
}

func take(device *os.File, got message) error {
	if got.Columns > 0 && got.Rows > 0 {
		return pty.Setsize(device, &pty.Winsize{Cols: got.Columns, Rows: got.Rows})
	} else if got.Paste != "" {
		got.Keys = inert(got.Paste)
	}
	_, err := io.WriteString(device, got.Keys)
	return err
}

type output struct {
	ctx  context.Context
	conn *websocket.Conn
}

func (o output) Write(data []byte) (int, error) {
	return len(data), o.conn.Write(o.ctx, websocket.MessageBinary, data)
}

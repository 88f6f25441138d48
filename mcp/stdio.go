package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// The SDK ends the connection at the first line that it cannot read. So each line is checked here first, and a bad one
// is answered with an error and left out.

const (
	longestMessage = sdk.DefaultMaxLineLength - 1
	// The end of a message that is too long is kept, since some clients put the id last.
	keptEnd = 256
	// Later versions of the protocol have no batches.
	lastVersionWithBatches = "2025-03-26"
)

const (
	idMember   = `"id"\s*:\s*(-?\d{1,15}|"[\w .:-]{0,100}")\s*`
	textMember = `"\w+"\s*:\s*"[^"\\]*"\s*`
)

var (
	leadingID  = regexp.MustCompile(`^\{\s*(?:` + textMember + `,\s*)*` + idMember + `,`)
	trailingID = regexp.MustCompile(`,\s*` + idMember + `(?:,\s*` + textMember + `)*\}$`)
)

// sharedOutput lets the SDK and the checker each write whole lines.
type sharedOutput struct {
	mu  sync.Mutex
	out io.Writer
}

func (s *sharedOutput) Write(line []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.out.Write(line)
}

func (*sharedOutput) Close() error { return nil }

// checkedTransport returns a transport over two streams that outlives bad messages.
func checkedTransport(in io.Reader, out io.Writer) sdk.Transport {
	reader, writer := io.Pipe()
	checker := &lineChecker{in: bufio.NewReader(in), replies: &sharedOutput{out: out}}
	go func() { writer.CloseWithError(checker.copyTo(writer)) }()
	return &sdk.IOTransport{Reader: reader, Writer: checker.replies}
}

type lineChecker struct {
	in      *bufio.Reader
	replies *sharedOutput
	// takesBatches is set once the client has asked for a version of the protocol that has them.
	takesBatches bool
}

// copyTo passes the good lines on until the input ends.
func (c *lineChecker) copyTo(server io.Writer) error {
	for {
		line, isCut, readErr := c.readLine()
		var err error
		switch failure := c.check(line, isCut); {
		case len(line) == 0:
		case failure != nil:
			err = c.refuse(line, failure)
		default:
			_, err = server.Write(append(line, '\n'))
		}
		if err != nil || readErr != nil {
			return errors.Join(err, withoutEOF(readErr))
		}
	}
}

func withoutEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// readLine reads one line. Of one that is too long it returns the start and the end.
func (c *lineChecker) readLine() (line []byte, isCut bool, err error) {
	for {
		part, err := c.in.ReadSlice('\n')
		line = append(line, part...)
		if len(line) > longestMessage {
			line = append(line[:longestMessage-keptEnd], line[len(line)-keptEnd:]...)
			isCut = true
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return bytes.TrimSpace(line), isCut, err
		}
	}
}

// check returns the error to answer a line with, or nil if the SDK can read it.
func (c *lineChecker) check(line []byte, isCut bool) *jsonrpc.Error {
	if isCut {
		return invalid(fmt.Errorf("it is over %d MiB", sdk.DefaultMaxLineLength>>20))
	}
	var raw json.RawMessage
	if err := json.Unmarshal(line, &raw); err != nil {
		return &jsonrpc.Error{
			Code:    jsonrpc.CodeParseError,
			Message: "the message is not one line of JSON: " + err.Error(),
		}
	}
	if line[0] == '[' {
		return c.checkBatch(line)
	}
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil {
		return invalid(err)
	}
	if request, isRequest := message.(*jsonrpc.Request); isRequest && request.Method == "initialize" {
		var params sdk.InitializeParams
		isRead := json.Unmarshal(request.Params, &params) == nil
		c.takesBatches = isRead &&
			(params.ProtocolVersion == lastVersionWithBatches || params.ProtocolVersion == "2024-11-05")
	}
	return nil
}

func (c *lineChecker) checkBatch(line []byte) *jsonrpc.Error {
	var batch []json.RawMessage
	if json.Unmarshal(line, &batch) != nil || len(batch) == 0 || !c.takesBatches {
		return invalid(errors.New("send each message on a line of its own"))
	}
	ids := map[jsonrpc.ID]bool{}
	for _, raw := range batch {
		message, err := jsonrpc.DecodeMessage(raw)
		if err != nil {
			return invalid(err)
		}
		if request, isRequest := message.(*jsonrpc.Request); isRequest && request.IsCall() {
			if ids[request.ID] {
				return invalid(errors.New("two of its requests have one id"))
			}
			ids[request.ID] = true
		}
	}
	return nil
}

func invalid(cause error) *jsonrpc.Error {
	return &jsonrpc.Error{
		Code:    jsonrpc.CodeInvalidRequest,
		Message: fmt.Sprintf("the message was not read: %.200s", cause),
	}
}

// refuse answers a bad line, under its id if that can be made out, so that its caller does not wait in vain.
func (c *lineChecker) refuse(line []byte, failure *jsonrpc.Error) error {
	id := json.RawMessage("null")
	found := leadingID.FindSubmatch(line)
	// In a message that was cut short, the last id may be an argument's.
	if found == nil && failure.Code != jsonrpc.CodeParseError {
		found = trailingID.FindSubmatch(line[max(0, len(line)-keptEnd):])
	}
	if found != nil && json.Valid(found[1]) {
		id = found[1]
	}
	return json.NewEncoder(c.replies).Encode(map[string]any{"jsonrpc": "2.0", "id": id, "error": failure})
}

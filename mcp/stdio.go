package mcp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// The SDK ends the connection at the first line that it cannot read. So each line is checked here first, and a bad one
// is answered with an error and left out.

const (
	maxMessageBytes = sdk.DefaultMaxLineLength - 1
	// keptTailBytes of an overlong message are kept, because some clients put the id last.
	keptTailBytes = 256
)

// versionsWithBatches are the versions of MCP that allow several messages in one array.
var versionsWithBatches = []string{"2024-11-05", "2025-03-26"}

// These patterns find the id at the start or the end of a message that cannot be parsed.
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

// checkedTransport returns a transport over two streams that stays open after an invalid message.
func checkedTransport(in io.Reader, out io.Writer) sdk.Transport {
	reader, writer := io.Pipe()
	checker := &lineChecker{in: bufio.NewReader(in), replies: &sharedOutput{out: out}}
	go func() { writer.CloseWithError(checker.forwardValidLines(writer)) }()
	return &sdk.IOTransport{Reader: reader, Writer: checker.replies}
}

// lineChecker sits between the input stream and the SDK.
type lineChecker struct {
	in      *bufio.Reader
	replies *sharedOutput
	// takesBatches is set once the client has asked for a version of the protocol that has them.
	takesBatches bool
}

// forwardValidLines passes valid messages on to the server and answers the others, until the input ends.
func (c *lineChecker) forwardValidLines(server io.Writer) error {
	for {
		line, isCut, readErr := c.readLine()
		var err error
		if len(line) > 0 {
			err = c.forwardOrRefuse(server, line, isCut)
		}
		if err != nil || readErr != nil {
			return errors.Join(err, withoutEOF(readErr))
		}
	}
}

func (c *lineChecker) forwardOrRefuse(server io.Writer, line []byte, isCut bool) error {
	if failure := c.check(line, isCut); failure != nil {
		return c.refuse(line, failure)
	}
	_, err := server.Write(append(line, '\n'))
	return err
}

func withoutEOF(err error) error {
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// readLine reads one line. If the line is too long, its middle is dropped and isCut is true.
func (c *lineChecker) readLine() (line []byte, isCut bool, err error) {
	for {
		part, err := c.in.ReadSlice('\n')
		line = append(line, part...)
		if len(line) > maxMessageBytes {
			line = append(line[:maxMessageBytes-keptTailBytes], line[len(line)-keptTailBytes:]...)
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
		c.takesBatches = isRead && slices.Contains(versionsWithBatches, params.ProtocolVersion)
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

// refuse answers an invalid line with an error. It uses the line's id if it finds one, so that the caller stops
// waiting.
func (c *lineChecker) refuse(line []byte, failure *jsonrpc.Error) error {
	id := json.RawMessage("null")
	found := leadingID.FindSubmatch(line)
	// In a message that was cut short, the last id may be an argument's.
	if found == nil && failure.Code != jsonrpc.CodeParseError {
		found = trailingID.FindSubmatch(line[max(0, len(line)-keptTailBytes):])
	}
	if found != nil && json.Valid(found[1]) {
		id = found[1]
	}
	return json.NewEncoder(c.replies).Encode(map[string]any{"jsonrpc": "2.0", "id": id, "error": failure})
}

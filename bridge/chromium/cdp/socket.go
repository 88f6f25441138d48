package cdp

import (
	"context"
	"net/http"

	"github.com/chromedp/cdproto"
	"github.com/coder/websocket"
)

const (
	// maxMessageBytes is large because a screenshot of a long page is one message.
	maxMessageBytes = 256 << 20
	// writeQueueLength is how many commands may wait to be written.
	writeQueueLength = 4096
)

// Socket is a chromedp.Transport over a WebSocket that either side may have opened. It skips empty messages, which
// the extension sends to stay awake.
type Socket struct {
	// Ended is a context that ends when the socket has closed.
	Ended context.Context

	end                context.CancelFunc
	incoming, outgoing chan []byte
}

// NewSocket returns a transport over an open WebSocket, and starts reading and writing.
func NewSocket(conn *websocket.Conn) *Socket {
	s := &Socket{incoming: make(chan []byte), outgoing: make(chan []byte, writeQueueLength)}
	s.Ended, s.end = context.WithCancel(context.Background())
	conn.SetReadLimit(maxMessageBytes)
	context.AfterFunc(s.Ended, func() { _ = conn.CloseNow() }) // The other side may have closed the connection.
	go s.readLoop(conn)
	go s.writeLoop(conn)
	return s
}

// Dial opens a WebSocket to url and returns a transport over it.
func Dial(ctx context.Context, url string, client *http.Client, header http.Header) (*Socket, error) {
	options := &websocket.DialOptions{HTTPClient: client, HTTPHeader: header}
	conn, _, err := websocket.Dial(ctx, url, options) //nolint:bodyclose // The library closes the body.
	if err != nil {
		return nil, err
	}
	return NewSocket(conn), nil
}

func (s *Socket) readLoop(conn *websocket.Conn) {
	defer s.end()
	for {
		_, data, err := conn.Read(context.Background())
		if err != nil {
			return
		}
		if len(data) > 0 && s.send(s.incoming, data) != nil {
			return
		}
	}
}

// writeLoop writes the queued commands. Without the queue, a listener that posts a command could block the reader
// while the peer is itself waiting to be read.
func (s *Socket) writeLoop(conn *websocket.Conn) {
	defer s.end()
	for {
		data, err := s.receive(s.outgoing)
		if err != nil {
			return
		}
		if conn.Write(context.Background(), websocket.MessageText, data) != nil {
			return
		}
	}
}

// send puts data on a channel, unless the socket closes first.
func (s *Socket) send(channel chan<- []byte, data []byte) error {
	select {
	case channel <- data:
		return nil
	case <-s.Ended.Done():
		return ErrClosed
	}
}

// receive takes data from a channel, unless the socket closes first.
func (s *Socket) receive(channel <-chan []byte) ([]byte, error) {
	select {
	case data := <-channel:
		return data, nil
	case <-s.Ended.Done():
		return nil, ErrClosed
	}
}

// Read implements chromedp.Transport.
func (s *Socket) Read(_ context.Context, message *cdproto.Message) error {
	data, err := s.receive(s.incoming)
	if err != nil {
		return err
	}
	return Unmarshal(data, message)
}

// Write implements chromedp.Transport. It queues the message and does not wait for the peer.
func (s *Socket) Write(_ context.Context, message *cdproto.Message) error {
	data, err := Marshal(message)
	if err != nil {
		return err
	}
	return s.send(s.outgoing, data)
}

// Close implements chromedp.Transport. It never fails.
func (s *Socket) Close() error {
	s.end()
	return nil
}

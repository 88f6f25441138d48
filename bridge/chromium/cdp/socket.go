package cdp

import (
	"context"
	"net/http"

	"github.com/chromedp/cdproto"
	"github.com/coder/websocket"
)

const (
	// A screenshot of a long page is one message.
	largestMessage = 256 << 20
	queued         = 4096
)

// Socket is a transport over a WebSocket, whichever side has opened that. It passes over empty messages, which keep an extension awake.
type Socket struct {
	// Ended is done once it has closed.
	Ended   context.Context
	end     context.CancelFunc
	in, out chan []byte
}

// Over starts reading and writing.
func Over(conn *websocket.Conn) *Socket {
	s := &Socket{in: make(chan []byte), out: make(chan []byte, queued)}
	s.Ended, s.end = context.WithCancel(context.Background())
	conn.SetReadLimit(largestMessage)
	context.AfterFunc(s.Ended, func() { _ = conn.CloseNow() }) // The other side may have closed it.
	go func() {
		defer s.end()
		for {
			_, data, err := conn.Read(context.Background())
			if err != nil || len(data) > 0 && s.pass(s.in, data) != nil {
				return
			}
		}
	}()
	// A listener posts commands, and must not wait for a peer that is itself waiting to be read.
	go func() {
		defer s.end()
		for {
			data, err := s.next(s.out)
			if err != nil || conn.Write(context.Background(), websocket.MessageText, data) != nil {
				return
			}
		}
	}()
	return s
}

// Dial opens one.
func Dial(ctx context.Context, url string, client *http.Client, header http.Header) (*Socket, error) {
	conn, _, err := websocket.Dial(
		ctx,
		url,
		&websocket.DialOptions{HTTPClient: client, HTTPHeader: header},
	) //nolint:bodyclose // The library closes it.
	if err != nil {
		return nil, err
	}
	return Over(conn), nil
}

func (s *Socket) pass(to chan<- []byte, data []byte) error {
	select {
	case to <- data:
		return nil
	case <-s.Ended.Done():
		return ErrClosed
	}
}

func (s *Socket) next(from <-chan []byte) ([]byte, error) {
	select {
	case data := <-from:
		return data, nil
	case <-s.Ended.Done():
		return nil, ErrClosed
	}
}

// Read implements chromedp.Transport.
func (s *Socket) Read(_ context.Context, message *cdproto.Message) error {
	data, err := s.next(s.in)
	if err != nil {
		return err
	}
	return Unmarshal(data, message)
}

// Write implements chromedp.Transport.
func (s *Socket) Write(_ context.Context, message *cdproto.Message) error {
	data, err := Marshal(message)
	if err != nil {
		return err
	}
	return s.pass(s.out, data)
}

// Close implements chromedp.Transport.
func (s *Socket) Close() error {
	s.end()
	return nil
}

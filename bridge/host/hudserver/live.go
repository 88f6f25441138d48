package hudserver

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"math"
	"net/http"
	"net/url"
	"time"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"gateway/bridge/host/tools"
	"gateway/bridge/internal/panics"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/popup"
	"gateway/bridge/tab/screencast"
)

const (
	stateInterval = 150 * time.Millisecond
	frameInterval = 33 * time.Millisecond
	pingInterval  = 5 * time.Second
	// writeTimeout is how long a HUD may accept no data before it counts as gone.
	writeTimeout = 10 * time.Second
)

// message is what the HUD sends over its WebSocket.
type message struct {
	// Type is "watch" to choose a tab, "next" to ask for the tab's next frame, or the type of a gesture or a request.
	Type string `json:"type"`
	// ID is set for a request, which gets a reply. See runRequest.
	ID int `json:"id"`
	// Query names the session and the tab to watch, as a URL's query does. It is "" to watch no tab.
	Query string `json:"query"`
	// Serial labels the tab's frames, so that the HUD can ignore late frames of the tab before.
	Serial uint32 `json:"serial"`
	gesture
}

// liveConn is one HUD's WebSocket. The HUD receives the host's state, the timeline and the frames of one tab, and it
// sends the person's input.
type liveConn struct {
	*Server
	socket *websocket.Conn
	// disconnect cancels the connection's context.
	disconnect context.CancelFunc

	// Only readMessages uses the fields below.

	// watched names the session and the tab that the HUD shows.
	watched tools.Call
	// frameDrawn tells streamFrames that the HUD is ready for another frame.
	frameDrawn chan struct{}
	// popups is nil until a tab is watched.
	popups       *popup.Watcher
	stopWatching context.CancelFunc
}

// liveHandler returns the handler of GET /live, which serves a liveConn until the HUD closes.
func (s *Server) liveHandler(options *websocket.AcceptOptions) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		socket, err := websocket.Accept(w, r, options)
		if err != nil {
			return
		}
		defer socket.CloseNow() //nolint:errcheck // There is nobody to tell.
		removeViewer := s.Handoff.AddViewer()
		defer removeViewer()
		socket.SetReadLimit(maxBodyBytes)
		ctx, cancel := context.WithCancel(r.Context())
		defer cancel()
		c := &liveConn{Server: s, socket: socket, disconnect: cancel, stopWatching: func() {}}
		panics.Go("updating the HUD", func() { c.streamState(ctx) })
		go c.keepPinging(ctx)
		c.readMessages(ctx)
	}
}

func (c *liveConn) write(ctx context.Context, kind websocket.MessageType, data []byte) {
	// Cancelling a write closes the whole connection, which must not happen when only one tab's frames stop.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	if c.socket.Write(ctx, kind, data) != nil {
		c.disconnect()
	}
}

// encode returns the JSON object {name: value}, with its secrets redacted.
func (c *liveConn) encode(name string, value any) []byte {
	data, _ := json.Marshal(map[string]any{name: value}) // The types that are sent always encode.
	return c.Redactor.ForLogs().JSON(data)
}

// keepPinging disconnects a HUD that has stopped answering.
func (c *liveConn) keepPinging(ctx context.Context) {
	for page.Sleep(ctx, pingInterval) == nil {
		pingCtx, cancel := context.WithTimeout(ctx, writeTimeout)
		if c.socket.Ping(pingCtx) != nil {
			c.disconnect()
		}
		cancel()
	}
}

// streamState sends the state and the timeline whenever they change. It polls, so that no tool has to notify the HUD.
func (c *liveConn) streamState(ctx context.Context) {
	c.Secrets.Prepare(ctx)
	var sentState []byte
	sentVersion := 0
	for ctx.Err() == nil {
		if state := c.encode("state", c.readState(ctx)); !bytes.Equal(state, sentState) {
			sentState = state
			c.write(ctx, websocket.MessageText, state)
		}
		if events, version := c.Handoff.Timeline.Since(sentVersion); version != sentVersion {
			sentVersion = version
			c.write(ctx, websocket.MessageText, c.encode("events", events))
		}
		_ = page.Sleep(ctx, stateInterval) // It fails only if ctx ends, and so does the loop.
	}
}

// readMessages handles the HUD's messages until the connection ends.
func (c *liveConn) readMessages(ctx context.Context) {
	for {
		var m message
		if wsjson.Read(ctx, c.socket, &m) != nil {
			c.stopWatching()
			return
		}
		switch {
		case m.ID != 0:
			c.answer(ctx, m)
		case m.Type == "watch":
			c.watch(ctx, m)
		case m.Type == "next":
			select {
			case c.frameDrawn <- struct{}{}:
			default:
			}
		default:
			c.forwardInput(ctx, m)
		}
	}
}

// watch switches the frames, the pop-ups and the input to the tab that a message names.
func (c *liveConn) watch(ctx context.Context, m message) {
	c.stopWatching()
	// A query that is wrong names no tab.
	query, _ := url.ParseQuery(m.Query)
	c.watched, _ = c.newCall(query)
	if c.watched.ViewedTab == nil {
		return
	}
	ctx, c.stopWatching = context.WithCancel(ctx)
	c.watchPopups(ctx)
	c.frameDrawn = make(chan struct{}, 1)
	go c.streamFrames(ctx, c.watched.ViewedTab.Screencast.Watch(), m.Serial, c.frameDrawn)
}

// streamFrames sends a tab's frames and the pointer's positions. It sends a frame only once the HUD has drawn the last
// one, so that a slow HUD skips frames rather than falling behind.
func (c *liveConn) streamFrames(ctx context.Context, viewer *screencast.Viewer, serial uint32, drawn <-chan struct{}) {
	defer panics.Log("showing a tab in the HUD")
	defer viewer.Close()
	hudReady := true
	for ctx.Err() == nil {
		tick, cancel := context.WithTimeout(ctx, frameInterval)
		if !hudReady {
			select {
			case <-drawn:
				hudReady = true
			case <-tick.Done():
			}
		}
		if points := viewer.TakePoints(); len(points) > 0 {
			c.write(ctx, websocket.MessageText, c.encode("points", points))
		}
		if hudReady {
			if frame, isNew := viewer.Next(tick); isNew {
				c.write(ctx, websocket.MessageBinary, encodeFrame(serial, frame))
				hudReady = false
			}
		}
		<-tick.Done()
		cancel()
	}
}

// encodeFrame returns a frame's message: the serial as a uint32, the viewport's width and height as float32s, all
// big-endian, and then the JPEG.
func encodeFrame(serial uint32, frame screencast.Frame) []byte {
	data := binary.BigEndian.AppendUint32(nil, serial)
	data = binary.BigEndian.AppendUint32(data, math.Float32bits(float32(frame.Width)))
	data = binary.BigEndian.AppendUint32(data, math.Float32bits(float32(frame.Height)))
	return append(data, frame.JPEG...)
}

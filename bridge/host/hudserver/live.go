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
	"gateway/bridge/person/handoff"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/screencast"
	"gateway/libs/catalog"
)

const (
	stateInterval = 150 * time.Millisecond
	frameInterval = 33 * time.Millisecond
	pingInterval  = 5 * time.Second
	// A viewer that takes nothing for this long has gone.
	writeLimit = 10 * time.Second
)

// wish is a message from the HUD.
type wish struct {
	// Type is watch, next, or a kind of input.
	Type string `json:"type"`
	// Query names the session and tab to watch, or is "" for none. Its frames carry Serial.
	Query  string `json:"query"`
	Serial uint32 `json:"serial"`
	gesture
}

// live is one HUD's connection. It is sent a frame only when it has drawn the last.
type live struct {
	*Panel
	socket *websocket.Conn
	end    context.CancelFunc
}

func (p *Panel) serveLive(w http.ResponseWriter, r *http.Request, options *websocket.AcceptOptions) {
	socket, err := websocket.Accept(w, r, options)
	if err != nil {
		return
	}
	defer socket.CloseNow() //nolint:errcheck // There is nobody to tell.
	defer p.base.Desk.Sit()()
	socket.SetReadLimit(largestBody)
	ctx, end := context.WithCancel(r.Context())
	defer end()
	l := &live{p, socket, end}
	panics.Go("updating the HUD", func() { l.report(ctx) })
	go l.ping(ctx)
	l.listen(ctx)
}

func (l *live) write(ctx context.Context, kind websocket.MessageType, data []byte) {
	// Cancelling a write closes the connection, which the end of one tab's frames must not.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeLimit)
	defer cancel()
	if l.socket.Write(ctx, kind, data) != nil {
		l.end()
	}
}

func (l *live) encode(name string, value any) []byte {
	data, _ := json.Marshal(map[string]any{name: value}) // Its types always encode.
	return l.base.Secrets.Scrubber.ForRecords().JSON(data)
}

func (l *live) ping(ctx context.Context) {
	for page.Sleep(ctx, pingInterval) == nil {
		limited, cancel := context.WithTimeout(ctx, writeLimit)
		if l.socket.Ping(limited) != nil {
			l.end()
		}
		cancel()
	}
}

// report sends the state and the timeline as they change. It asks, so that no call ever has to tell it.
func (l *live) report(ctx context.Context) {
	l.base.Secrets.Prepare(ctx)
	var last []byte
	for version := 0; ctx.Err() == nil; _ = page.Sleep(ctx, stateInterval) {
		if now := l.encode("state", l.state(ctx)); !bytes.Equal(now, last) {
			last = now
			l.write(ctx, websocket.MessageText, now)
		}
		if events, now := l.base.Desk.Timeline.Since(version); now != version {
			version = now
			l.write(ctx, websocket.MessageText, l.encode("events", events))
		}
	}
}

func (l *live) listen(ctx context.Context) {
	var watched tools.Call
	var drawn chan struct{}
	stop := func() {}
	defer func() { stop() }()
	for {
		var asked wish
		if wsjson.Read(ctx, l.socket, &asked) != nil {
			return
		}
		switch asked.Type {
		case "watch":
			stop()
			query, _ := url.ParseQuery(asked.Query) // What is wrong with it names no tab.
			watched, _ = l.callFor(query)
			if watched.Tab != nil {
				watching, cancel := context.WithCancel(ctx)
				drawn = make(chan struct{}, 1)
				stop = cancel
				go l.show(watching, watched.Tab.Screencast.Watch(), asked.Serial, drawn)
			}
		case "next":
			select {
			case drawn <- struct{}{}:
			default:
			}
		default:
			if watched.Tab != nil {
				if asked.takesOver() && l.base.Desk.Held(watched.Session) == "" {
					l.base.Desk.Timeline.Add(
						handoff.Decision,
						watched.Session,
						"took over",
						"the session "+watched.Session.Name,
					)
					l.base.Desk.Hold(ctx, watched.Session, catalog.TakenOver)
				}
				if asked.Type == "wheel" || l.base.Desk.Held(watched.Session) != "" {
					asked.send(ctx, watched.Tab)
				}
			}
		}
	}
}

// show sends a tab's frames, each after its serial and the viewport's size, and where the pointer goes.
func (l *live) show(ctx context.Context, viewer *screencast.Viewer, serial uint32, drawn <-chan struct{}) {
	defer panics.Log("showing a tab in the HUD")
	defer viewer.Close()
	for ready := true; ctx.Err() == nil; {
		turn, cancel := context.WithTimeout(ctx, frameInterval)
		if !ready {
			select {
			case <-drawn:
				ready = true
			case <-turn.Done():
			}
		}
		if points := viewer.TakePoints(); len(points) > 0 {
			l.write(ctx, websocket.MessageText, l.encode("points", points))
		}
		if ready {
			if frame, fresh := viewer.Next(turn); fresh {
				head := binary.BigEndian.AppendUint32(nil, serial)
				for _, side := range []float64{frame.Width, frame.Height} {
					head = binary.BigEndian.AppendUint32(head, math.Float32bits(float32(side)))
				}
				l.write(ctx, websocket.MessageBinary, append(head, frame.JPEG...))
				ready = false
			}
		}
		<-turn.Done()
		cancel()
	}
}

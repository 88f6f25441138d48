package page

import (
	"slices"
	"strings"
	"time"

	networkdomain "github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/textfmt"
)

// This file follows the replies to WebSocket messages. The protocol does not pair a message with its replies, so timing
// decides, as for requests. A message is no reply if it is like those that the socket was delivering anyway.

const (
	// exchangeTimeout is how long after a message its replies may come.
	exchangeTimeout = 10 * time.Second
	// feedMemory is how long a message that came unasked is remembered, and heartbeatMemory one that was sent unasked.
	feedMemory      = 5 * time.Second
	heartbeatMemory = time.Minute
	// minFeedMessages is how many messages make a feed.
	minFeedMessages = 3
	// newSocketAge is the age below which a socket's feed may not have shown itself yet.
	newSocketAge = 1500 * time.Millisecond
	// maxPingLength is the length up to which a message can only be a ping or its answer.
	maxPingLength  = 2
	maxShapeLength = 80
	maxRemembered  = 32
	maxSockets     = 100
	textOpcode     = 1
)

// Habit is what a socket's server has done with the latest message that it was sent.
type Habit int

// The habits of a socket's server.
const (
	HabitUnknown Habit = iota
	HabitAnswers
	HabitIgnores
)

// Exchange describes a WebSocket message that the page has sent, and the replies so far.
type Exchange struct {
	// URL is the socket's address, without its query, which often holds a token.
	URL string
	// AtLoad is true if a new page has sent the message, or has only opened the socket.
	AtLoad bool
	// Habit is the server's habit before this message.
	Habit   Habit
	Replies int
	// Silence is the time since the latest reply, or since the message if there has been none.
	Silence time.Duration
	// LongestGap is the longest time that has passed between two replies.
	LongestGap time.Duration
	// AmidFeed is true if the socket also delivers a feed, whose messages may pass for further replies.
	AmidFeed bool
}

// socket is an open WebSocket. It is guarded by the tab's lock.
type socket struct {
	url       string
	createdAt time.Time
	habit     Habit
	// sentUnasked and receivedUnasked hold the latest messages that no input has caused.
	sentUnasked, receivedUnasked messageLog
	// exchange is the latest one, or nil. It began at sentAt, and its latest message came or went at activeAt.
	exchange         *Exchange
	sentAt, activeAt time.Time
	replies          messageLog
	// followed is true if the exchange is a consequence of the current Activity's latest input.
	followed bool
	// isStreaming is true if the messages since the latest input have turned out to be a stream, and no replies.
	isStreaming bool
}

// socketMessage is a message reduced to its shape: its beginning, with all numbers made equal.
type socketMessage struct {
	shape  string
	isText bool
	at     time.Time
}

// resembles reports whether two messages begin alike, for at least two thirds of the other's length.
func (m socketMessage) resembles(other socketMessage) bool {
	return strings.HasPrefix(m.shape, other.shape[:len(other.shape)*2/3])
}

func (m socketMessage) equals(other socketMessage) bool { return m.shape == other.shape }

type messageLog []socketMessage

func (l *messageLog) add(message socketMessage) {
	*l = append((*l)[max(0, len(*l)-maxRemembered+1):], message)
}

// count returns how many messages of the last while pass a test.
func (l messageLog) count(within time.Duration, test func(socketMessage) bool) int {
	count := 0
	for _, message := range l {
		if time.Since(message.at) < within && test(message) {
			count++
		}
	}
	return count
}

type socketParams struct {
	ID       string `json:"requestId"`
	URL      string `json:"url"`
	Response struct {
		Opcode  int    `json:"opcode"`
		Payload string `json:"payloadData"`
	} `json:"response"`
}

func (p socketParams) message() socketMessage {
	shape := p.Response.Payload[:min(len(p.Response.Payload), 2*maxShapeLength)]
	isText := p.Response.Opcode == textOpcode
	if isText {
		shape = digits.ReplaceAllString(shape, "0")
	}
	// The clone lets the rest of the payload be garbage-collected.
	shape = strings.Clone(shape[:min(len(shape), maxShapeLength)])
	return socketMessage{shape: shape, isText: isText, at: time.Now()}
}

func isSocketEvent(event *cdp.Event) bool {
	return strings.HasPrefix(string(event.Method), "Network.webSocket")
}

// onSocketEvent handles a WebSocket event of a frame or a worker.
func (t *Tab) onSocketEvent(event *cdp.Event) {
	params := cdp.Params[socketParams](event)
	method := string(event.Method)
	if method == networkdomain.WebSocketClosed.Method {
		delete(t.network.sockets, params.ID)
		return
	}
	s := t.network.sockets[params.ID]
	if s == nil {
		// A socket that is older than the tab's attachment is first seen at a message.
		if len(t.network.sockets) >= maxSockets || method == networkdomain.WebSocketFrameError.Method {
			return
		}
		address, _, _ := strings.Cut(params.URL, "?")
		s = &socket{url: textfmt.Truncate(address, maxURLLength), createdAt: time.Now()}
		t.network.sockets[params.ID] = s
	}
	isPing := len(params.Response.Payload) <= maxPingLength
	switch {
	case method == networkdomain.WebSocketCreated.Method && t.activity.isWindowOpen():
		// A server may speak first, so a new socket is a question too.
		s.beginExchange(t.activity.loadedPage)
	case method == networkdomain.WebSocketFrameSent.Method && !isPing:
		s.onSent(params.message(), t.activity)
	case method == networkdomain.WebSocketFrameReceived.Method && !isPing:
		if s.onReceived(params.message()) && s.followed && !s.exchange.AtLoad && !s.isStreaming {
			// The page may react to a reply with requests.
			t.activity.windowOpenedAt = time.Now()
		}
	}
}

func (s *socket) onSent(message socketMessage, activity *Activity) {
	looksLikeHeartbeat := s.sentUnasked.count(heartbeatMemory, message.equals) > 0
	if !activity.isWindowOpen() || (looksLikeHeartbeat && !activity.isInputFresh()) {
		s.sentUnasked.add(message)
		return
	}
	if activity.loadedPage {
		s.sentUnasked.add(message)
	}
	// A message that is sent amid the replies, such as an acknowledgement, belongs to their exchange.
	if s.followed && s.exchange.Replies > 0 && !activity.sending {
		s.activeAt = message.at
		return
	}
	s.beginExchange(activity.loadedPage)
}

// IgnoreStream stops following the messages of the sockets at a URL, until the page next sends one in answer to input.
func (a *Activity) IgnoreStream(url string) {
	a.tab.mu.Lock()
	defer a.tab.mu.Unlock()
	for _, s := range a.tab.network.sockets {
		s.isStreaming = s.isStreaming || s.url == url
	}
}

func (s *socket) beginExchange(atLoad bool) {
	wentUnanswered := s.exchange != nil && !s.followed && !s.exchange.AtLoad && s.exchange.Replies == 0
	if wentUnanswered {
		s.habit = HabitIgnores
	}
	anyMessage := func(socketMessage) bool { return true }
	amidFeed := s.receivedUnasked.count(feedMemory/2, anyMessage) >= minFeedMessages
	s.exchange = &Exchange{URL: s.url, AtLoad: atLoad, Habit: s.habit, AmidFeed: amidFeed}
	s.sentAt = time.Now()
	s.activeAt = s.sentAt
	s.replies = nil
	s.isStreaming = false
	s.followed = true
}

// onReceived notes a message from the server, and reports whether it is a reply.
func (s *socket) onReceived(message socketMessage) bool {
	exchange := s.exchange
	if exchange == nil || time.Since(s.sentAt) > exchangeTimeout || s.belongsToFeed(message) {
		s.receivedUnasked.add(message)
		return false
	}
	// What goes on arriving after the call, or after the page's loading, may be a feed that the message has started.
	if message.isText && (exchange.AtLoad || (!s.followed && exchange.Replies > 0)) {
		s.receivedUnasked.add(message)
	}
	s.replies.add(message)
	if exchange.Replies > 0 {
		exchange.LongestGap = max(exchange.LongestGap, message.at.Sub(s.activeAt))
	}
	exchange.Replies++
	s.activeAt = message.at
	// At loading, a greeting or two say nothing about how the server treats input.
	if !exchange.AtLoad || (exchange.Replies >= minFeedMessages && !message.isText) {
		s.habit = HabitAnswers
	}
	return true
}

// belongsToFeed reports whether a message is like those that the socket delivers unasked.
func (s *socket) belongsToFeed(message socketMessage) bool {
	isNew := s.sentAt.Sub(s.createdAt) < newSocketAge
	if isNew && message.isText && s.replies.count(feedMemory, message.equals) >= minFeedMessages {
		return true
	}
	if s.receivedUnasked.count(feedMemory, message.equals) > 0 {
		return true
	}
	return message.isText && s.receivedUnasked.count(feedMemory, message.resembles) > 1
}

// exchanges returns the recent exchanges of the sockets that pass a test, in the order of their addresses.
func (n *network) exchanges(test func(*socket) bool) []Exchange {
	var list []Exchange
	for _, s := range n.sockets {
		if s.exchange != nil && !s.isStreaming && time.Since(s.sentAt) < exchangeTimeout && test(s) {
			exchange := *s.exchange
			exchange.Silence = time.Since(s.activeAt)
			list = append(list, exchange)
		}
	}
	slices.SortFunc(list, func(a, b Exchange) int { return strings.Compare(a.URL, b.URL) })
	return list
}

// unfollowSockets makes the exchanges so far no consequence of the next input.
func (n *network) unfollowSockets() {
	for _, s := range n.sockets {
		s.followed = false
	}
}

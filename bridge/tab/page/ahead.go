package page

import (
	"bytes"
	"slices"

	"gateway/bridge/chromium/cdp"
)

// This file pipelines reads. A caller that knows which calls will follow sends them all at once, and each later call then
// finds its answer waiting. The browser runs them in order, so they cost one round trip together.
//
// Any other call to the document may change the page, and so discards the answers that have not been used.

// sentAhead holds the reads that have been sent before their answers were asked for.
type sentAhead struct {
	calls     []callAhead
	listeners *listenerQuery
}

type callAhead struct {
	// encoded is the method and its arguments as JSON.
	encoded []byte
	reply   Reply
}

// SendAhead starts a call that only reads the page, and that is about to be made with the same arguments. A prepended
// method may call it off, and that later call is then sent as usual.
func (d *Doc) SendAhead(method string, args ...any) {
	earlier := d.ahead
	call := callAhead{encoded: encodeCall(method, args), reply: d.startExpiring(method, args...)}
	// An unused answer to the same call, from an attempt that has failed, is out of date.
	isSame := func(other callAhead) bool { return bytes.Equal(other.encoded, call.encoded) }
	d.ahead = earlier
	d.ahead.calls = append(slices.DeleteFunc(d.ahead.calls, isSame), call)
}

// SendSyncAhead starts the search for listeners with which the next Read begins. It reports whether it could, which it
// cannot before the document's first Read.
func (d *Doc) SendSyncAhead() bool {
	if d.pageWorld.window != "" {
		d.ahead.listeners = d.queryListeners()
	}
	return d.ahead.listeners != nil
}

// takeAhead returns the reply to a call that has been sent ahead, if there is one that is still valid.
func (d *Doc) takeAhead(method string, args []any) (Reply, bool) {
	if len(d.ahead.calls) == 0 || len(d.prepended) > 0 {
		return Reply{}, false
	}
	encoded := encodeCall(method, args)
	at := slices.IndexFunc(d.ahead.calls, func(call callAhead) bool { return bytes.Equal(call.encoded, encoded) })
	if at < 0 {
		return Reply{}, false
	}
	reply := d.ahead.calls[at].reply
	d.ahead.calls = slices.Delete(d.ahead.calls, at, at+1)
	return reply, true
}

func encodeCall(method string, args []any) []byte {
	encoded, _ := cdp.Marshal(append(scriptCall{method}, args...)) // Sending the call panics if this fails.
	return encoded
}

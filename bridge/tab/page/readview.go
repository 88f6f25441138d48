package page

import (
	"context"
	"errors"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
)

// The page script sends a view first, and reads the records of its marks afterwards (see withPromisedRefs in
// script/marks/refs.ts). A further call would have to wait for that. So the view's own reply also describes the elements
// that may have a closed shadow root, in the protocol's "deep" serialization, which shows such roots.

// deepList is a deeply serialized list. Its items are decoded later, since they differ in type.
type deepList struct {
	Serialized struct {
		Items []valueObject[jsonv2.Value] `json:"value"`
	} `json:"deepSerializedValue"`
}

// deepNode is a deeply serialized node.
type deepNode struct {
	ID         protocol.BackendNodeID `json:"backendNodeId"`
	Mode       string                 `json:"mode"`
	ShadowRoot *valueObject[deepNode] `json:"shadowRoot"`
}

// ReadView is Read for the script's method "view".
func ReadView[T any](ctx context.Context, d *Doc, request any) (T, error) {
	return readWithClosedRoots(ctx, d, func(ctx context.Context) (answer[T], nodeFacts, error) {
		return callWithSuspects[T](ctx, d, "view", request)
	})
}

// callWithSuspects runs a method, and also returns the closed shadow roots of the elements that the script suspects.
func callWithSuspects[T any](ctx context.Context, d *Doc, method string, args ...any) (answer[T], nodeFacts, error) {
	var got answer[T]
	ExtendBusyTimeout(ctx, callLifetime)
	params := runtime.CallFunctionOnParams{
		AwaitPromise:         new(true),
		ObjectGroup:          objectGroup,
		SerializationOptions: &runtime.SerializationOptions{Serialization: "deep"},
	}
	reply := d.invoke("callWithSuspects", params, Arguments(d.takeCalls(method, args...)))
	list, err := awaitResult[deepList](ctx, reply)
	d.Release()
	items := list.Serialized.Items
	if err != nil {
		return got, nil, err
	}
	if len(items) == 0 {
		return got, nil, errors.New("the browser has not serialized the page script's answer")
	}
	var text string
	if err := cdp.Unmarshal(items[0].Value, &text); err != nil {
		return got, nil, err
	}
	if err := cdp.Unmarshal([]byte(text), &got); err != nil {
		return got, nil, err
	}
	roots := closedRootsOf(items[1:])
	if got.Refusal != nil {
		got.Refusal.doc = d
		return got, roots, got.Refusal
	}
	return got, roots, nil
}

func closedRootsOf(hosts []valueObject[jsonv2.Value]) nodeFacts {
	roots := nodeFacts{}
	for _, host := range hosts {
		var node deepNode
		if cdp.Unmarshal(host.Value, &node) == nil && node.ShadowRoot != nil && node.ShadowRoot.Value.Mode == "closed" {
			roots[node.ShadowRoot.Value.ID] = nil
		}
	}
	return roots
}

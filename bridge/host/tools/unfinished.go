package tools

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"gateway/libs/catalog"
)

const (
	mostUnfinished = 8
	unfinishedTime = 10 * time.Minute
)

// unfinished holds the latest things that have been given only in part, so that their later pages are quick, and fit the earlier ones.
var unfinished struct {
	sync.Mutex
	held []*heldWhole
}

type heldWhole struct {
	key   string
	whole any
	since time.Time
}

func heldKey(call Call, key []string) string { return fmt.Sprintf("%v %q", call.Session.Caller, key) }

// resume returns what was set aside if a cursor goes on in it, and else loads it.
func resume[T any](call Call, key []string, cursor catalog.Word, load func() (*T, error)) (*T, error) {
	var whole *T
	unfinished.Lock()
	if at := slices.IndexFunc(
		unfinished.held,
		func(held *heldWhole) bool { return held.key == heldKey(call, key) },
	); at >= 0 &&
		cursor != "" {
		whole, _ = unfinished.held[at].whole.(*T)
	}
	unfinished.Unlock()
	if whole == nil {
		return load()
	}
	return whole, nil
}

// setAside keeps a whole for as long as more of it is to come.
func setAside(call Call, key []string, page *catalog.Written, whole any) {
	own := heldKey(call, key)
	forget(func(held *heldWhole) bool { return held.key == own })
	if page.NextCursor == "" {
		return
	}
	unfinished.Lock()
	defer unfinished.Unlock()
	unfinished.held = append(
		slices.Delete(unfinished.held, 0, max(0, len(unfinished.held)+1-mostUnfinished)),
		&heldWhole{own, whole, time.Now()},
	)
	time.AfterFunc(
		unfinishedTime,
		func() { forget(func(held *heldWhole) bool { return time.Since(held.since) >= unfinishedTime }) },
	)
}

func forget(gone func(*heldWhole) bool) {
	unfinished.Lock()
	defer unfinished.Unlock()
	unfinished.held = slices.DeleteFunc(unfinished.held, gone)
}

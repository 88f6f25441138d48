package mcp

import (
	"context"
	"io"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
	"gateway/libs/client"
)

// links holds each client's way to the host.
type links struct {
	// session is every client's, if it is set.
	session  string
	isolated bool
	// ended counts the links that are still to be cleared away.
	ended sync.WaitGroup

	mu  sync.Mutex
	all map[*sdk.ServerSession]*link
}

type link struct {
	session string
	host    *client.Client
	// leased is set if the session is the client's only while it holds the lease.
	leased bool
	lease  io.Closer
}

// open makes a link at a client's first call, when its name is known.
func (all *links) open(request *sdk.CallToolRequest) (_ *client.Client, err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	l := all.all[request.Session]
	if l == nil {
		l = all.add(request)
	}
	if l.leased && l.lease == nil {
		if err := l.takeLease(request.ClientInfo()); err != nil {
			return nil, err
		}
	}
	if l.host == nil {
		l.host, err = client.New(l.session)
		if err == nil {
			l.host.Isolated = all.isolated
			if l.leased && !all.isolated {
				// An isolated client that had this name may have been killed before it could free it.
				l.host.Home.UnmarkIsolated(l.session)
			}
		}
	}
	return l.host, err
}

func (all *links) add(request *sdk.CallToolRequest) *link {
	l := &link{session: all.session}
	if l.session == "" && request.Extra != nil {
		l.session = request.Extra.Header.Get(catalog.SessionHeader)
	}
	l.leased = l.session == ""
	if all.all == nil {
		all.all = map[*sdk.ServerSession]*link{}
	}
	all.all[request.Session] = l
	all.ended.Go(func() {
		_ = request.Session.Wait() // However it ended, its session is free.
		all.mu.Lock()
		defer all.mu.Unlock()
		l.endIsolation()
		l.release()
		delete(all.all, request.Session)
	})
	return l
}

// endIsolation keeps the next client with this session from finding this one's sign-ins.
func (l *link) endIsolation() {
	if l.host == nil || !l.host.Isolated {
		return
	}
	defer l.host.Home.UnmarkIsolated(l.session)
	if !l.host.Running() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if listed, ok := l.host.Call(ctx, catalog.ListTabs.Entry, catalog.NoArgs{}).Result.(*catalog.Tabs); ok {
		for _, tab := range listed.Tabs {
			l.host.Call(ctx, catalog.CloseTab.Entry, catalog.CloseTabArgs{TabID: catalog.Word(tab.ID)})
		}
	}
}

// takeLease prefers the session that the client had before.
func (l *link) takeLease(caller *sdk.Implementation) (err error) {
	if l.session != "" {
		l.lease, err = client.LeaseSession(l.session)
		if l.lease != nil || err != nil {
			return err
		}
	}
	name := "mcp"
	if caller != nil && caller.Name != "" {
		name = caller.Name
	}
	l.host = nil
	l.session, l.lease, err = client.Lease(name)
	return err
}

func (l *link) release() {
	if l.lease != nil {
		_ = l.lease.Close() // The lease ends with the process in any case.
	}
	l.lease = nil
}

// suspend frees the session of a client that seems to have gone, for when it is restarted. If it calls again it takes it back.
func (all *links) suspend(id string) {
	all.mu.Lock()
	defer all.mu.Unlock()
	for session, l := range all.all {
		if session.ID() == id {
			l.release()
		}
	}
}

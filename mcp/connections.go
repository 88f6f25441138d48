package mcp

import (
	"context"
	"io"
	"sync"
	"sync/atomic"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
	"gateway/libs/client"
)

// connections tracks which Gateway session each connected MCP client uses.
type connections struct {
	// session, if set, is shared by all clients.
	session  string
	isolated bool
	// pendingAfter is how long a request waits for its call, or 0 for no limit.
	pendingAfter time.Duration
	// cleanups counts the connections that have not been cleaned up yet.
	cleanups sync.WaitGroup

	mu       sync.Mutex
	byClient map[*sdk.ServerSession]*connection
}

// connection is one MCP client's session and its client for the host.
type connection struct {
	session string
	host    *client.Client
	// needsLease is set if no session was named, so that the client uses one only while it holds a lease on it.
	needsLease bool
	lease      io.Closer

	jobs        jobs
	screenshots screenshots
	// windowChecked is set once the client has been told of a missing window, or there is nothing to tell.
	windowChecked atomic.Bool
}

// of returns the connection of the MCP client that made the request.
func (c *connections) of(request *sdk.CallToolRequest) *connection {
	c.mu.Lock()
	defer c.mu.Unlock()
	if conn := c.byClient[request.Session]; conn != nil {
		return conn
	}
	return c.add(request)
}

// clientFor returns a connection's client for the host. It is set up at the first call, because only then is the MCP
// client's name known.
func (c *connections) clientFor(conn *connection, request *sdk.CallToolRequest) (*client.Client, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if conn.needsLease && conn.lease == nil {
		if err := conn.takeLease(request.ClientInfo()); err != nil {
			return nil, err
		}
	}
	if conn.host != nil {
		return conn.host, nil
	}
	host, err := client.New(conn.session)
	if err != nil {
		return nil, err
	}
	host.Isolated = c.isolated
	if conn.needsLease && !c.isolated {
		// An isolated client that leased this name before may have been killed before it could clean up.
		host.Home.UnmarkIsolated(conn.session)
	}
	conn.host = host
	return host, nil
}

// add registers a new MCP client, and arranges for its cleanup. The caller holds c.mu.
func (c *connections) add(request *sdk.CallToolRequest) *connection {
	lifetime, cancelJobs := context.WithCancel(context.Background())
	conn := &connection{session: c.session, jobs: jobs{lifetime: lifetime, pendingAfter: c.pendingAfter}}
	if conn.session == "" && request.Extra != nil {
		conn.session = request.Extra.Header.Get(catalog.SessionHeader)
	}
	conn.needsLease = conn.session == ""
	if c.byClient == nil {
		c.byClient = map[*sdk.ServerSession]*connection{}
	}
	c.byClient[request.Session] = conn
	c.cleanups.Go(func() {
		_ = request.Session.Wait() // The cleanup is the same however the client has ended.
		cancelJobs()
		c.mu.Lock()
		defer c.mu.Unlock()
		conn.endIsolation()
		conn.release()
		delete(c.byClient, request.Session)
	})
	return conn
}

// endIsolation closes an isolated client's tabs, so that the session's next client does not find its sign-ins.
func (conn *connection) endIsolation() {
	if conn.host == nil || !conn.host.Isolated {
		return
	}
	defer conn.host.Home.UnmarkIsolated(conn.session)
	if !conn.host.Running() {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Second)
	defer cancel()
	if listed, ok := conn.host.Call(ctx, catalog.ListTabs.Entry, catalog.NoArgs{}).Result.(*catalog.Tabs); ok {
		for _, tab := range listed.Tabs {
			conn.host.Call(ctx, catalog.CloseTab.Entry, catalog.CloseTabArgs{TabID: catalog.Word(tab.ID)})
		}
	}
}

// takeLease leases the session that the client had before, or else a free one that is named after the client.
func (conn *connection) takeLease(caller *sdk.Implementation) (err error) {
	if conn.session != "" {
		conn.lease, err = client.LeaseSession(conn.session)
		if conn.lease != nil || err != nil {
			return err
		}
	}
	name := "mcp"
	if caller != nil && caller.Name != "" {
		name = caller.Name
	}
	conn.host = nil
	conn.session, conn.lease, err = client.Lease(name)
	return err
}

func (conn *connection) release() {
	if conn.lease != nil {
		_ = conn.lease.Close() // The lease ends with the process in any case.
	}
	conn.lease = nil
}

// suspend releases the lease of a client that seems to have gone, so that it gets the same session after a restart.
// If the client calls again instead, it takes the lease back.
func (c *connections) suspend(mcpSessionID string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for session, conn := range c.byClient {
		if session.ID() == mcpSessionID {
			conn.release()
		}
	}
}

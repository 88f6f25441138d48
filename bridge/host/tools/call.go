// Package tools holds what the handlers of all tools have in common. The handlers themselves are in its subpackages,
// one for each area:
//
//   - pagetools navigates, reads and acts on pages, and manages tabs.
//   - scripttools runs the caller's own JavaScript, and keeps saved scripts.
//   - networktools reports requests, console output and downloads, and routes requests.
//   - audittools checks a page's accessibility and layout.
//   - perftools measures a page's performance.
//   - signintools handles cookies, web storage, saved sign-ins and secrets.
//   - extracttools turns pages, files and sites into data.
//   - memorytools searches and edits the memory.
//   - recipetools saves and runs recipes.
//   - agenttools has the tools that use a model: decide, drive and tasks.
//   - persontools lets an agent reach the person, and lets the person control a session.
//   - attachtools connects other browsers and remote agents.
//   - hudtools has the calls that only the HUD and the extension make.
//   - healthtools reports on the host itself.
//
// Each area has a struct named Tools, whose fields are the services that it uses, and whose Register method lists its
// tools. Package host fills the fields in. To add a tool, declare it in libs/catalog, write its handler in an area, and
// add a line to that area's Register.
//
// Three services in this package are used by several areas: Tabs provides a call with its tab, Access checks the URLs
// and paths in its arguments, and Files writes its output files.
package tools

import (
	"context"

	"gateway/bridge/security/policy"
	"gateway/bridge/session"
	"gateway/libs/catalog"
)

// Call describes one call of a tool: who makes it, and where. It is passed by value, so a handler may change its copy.
type Call struct {
	Session *session.Session
	// Folders are the caller's folders, in which the call may read and write files.
	Folders policy.Folders
	// Choice is the tab that a page tool uses. The dispatcher makes the choice.
	Choice *TabChoice
	// ViewedTab is set for a call from the HUD. It is the tab that the person is looking at, active or not.
	ViewedTab *session.Tab
	// Progress reports how a long call is going. Only the latest line reaches the caller.
	Progress func(line string)
	// Listening is set if the caller still reads the reply after it has cancelled the call.
	Listening bool
}

// Dispatcher is how one tool calls another. The inner call passes through all middleware, as an agent's own call does:
// the person's limits apply to it, and it appears on the timeline.
type Dispatcher interface {
	Dispatch(ctx context.Context, call Call, tool *catalog.Entry, args []byte) (catalog.Result, error)
}

// OrDefault returns the value of an optional argument, or fallback if the argument was not given.
func OrDefault[T any](given *T, fallback T) T {
	if given == nil {
		return fallback
	}
	return *given
}

// Package host runs gw-host, the one process that owns the browser. It builds all services and connects them.
//
//   - api serves the HTTP routes and checks who is calling.
//   - dispatch is the middleware that every tool call passes through.
//   - tools has each tool's handler, in a package for each area.
//   - hudserver serves the HUD and the extension's side panel, on listeners of their own.
//   - selfupdate replaces the installed commands with those of a newer release.
//   - hosttest gives the group's tests sessions over a fake browser.
//
// The command gw-act click 12 arrives at api.Server.ServeHTTP, passes down the list of steps in dispatch, and reaches
// the handler act in tools/pagetools, which hands it to tab/act.
//
// The group is layer 5, the top. It may import every other group, libs and hud.
package host

// Package host runs gw-host, the one process that owns the browser, and wires its parts together.
//
//   - api serves the HTTP routes and checks who is calling.
//   - dispatch is the middleware that every tool call passes through.
//   - tools has each tool's handler, in a package for each area.
//   - hudserver serves the HUD, on a listener of its own.
//
// The group is layer 5, the top. It may import every other group, libs and hud.
package host

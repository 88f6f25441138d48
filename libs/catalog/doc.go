// Package catalog declares each tool once: its name, help, traits, arguments, result and the result's text form.
// The host's routes and validation, the MCP schemas, the commands' flags and docs/tools.md all come from here.
//
// The machinery is in a few files:
//
//   - tool.go has Entry and Tool, and the registry of all tools.
//   - traits.go has the properties that decide how the host treats a tool.
//   - params.go reads arguments' descriptions from struct tags, and decode.go parses and validates a call.
//   - result.go has Status, which every result embeds.
//   - http.go has the host's routes and headers.
//
// Most other files declare the tools of one area, with their argument and result types. The rest hold what several
// tools share, such as effect.go, fields.go, listing.go and tabid.go. An argument type may have a check method, which
// Decode calls to validate the arguments as a whole and to fill in defaults.
package catalog

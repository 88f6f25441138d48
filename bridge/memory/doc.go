// Package memory stores the pages that have been read, and searches them.
//
//   - store is its SQLite database.
//   - idle delays its background work until no tool call is running.
//
// The group is in layer 4. It may import extract, session, tab, layer 1, internal and libs.
package memory

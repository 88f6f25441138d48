// Package memory stores the pages that tools have read, and searches them by their words and by their meaning. It also
// keeps bookmarks and site notes.
//
// Pages arrive through Visits (the page of a tab), Add (a page read in the background), AddDownload, AddScript,
// Bookmark and Import. Each text is redacted, split into passages and indexed. If an embedding model is installed, a
// background job then gives each passage a vector. Recall combines both kinds of match.
//
//   - store is the SQLite database.
//   - idle delays background work until no tool call is running.
//
// The group is in layer 4. It may import extract, session, tab, layer 1, internal and libs.
package memory

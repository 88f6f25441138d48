// Package internal groups plumbing that has nothing to do with browsers.
//
//   - filestore stores named files in a private folder.
//   - logfile opens logs of bounded size.
//   - panics recovers from panics in background goroutines.
//   - urlmatch parses and matches URL patterns.
//
// It is below every layer. Any package of bridge may import it, and it imports only libs.
package internal

// Package session decides which tab belongs to which caller. A session is one caller's set of tabs, with its own
// active tab, mark numbers and settings. All sessions share one browser.
//
// New builds these parts and connects them:
//
//   - Manager owns the sessions and their tabs.
//   - supervisor.Supervisor launches or attaches the browser, and notices when the browser exits.
//   - Enforcer applies the person's domain and file rules to the browser's requests.
//   - Restorer reopens tabs after the browser or the host has ended. The saver writes the state that the Restorer
//     needs, and the subpackage restore holds that state in memory and on disk.
//   - The download router gives each download to a session.
//   - An input guard in each tab decides which secrets and actions the tab may receive.
//
// The recipe recorder and the memory observe sessions through the interfaces Recorder and VisitListener.
//
// # Locks
//
// One mutex, the state lock, guards all sessions and tabs. Every field named mu of type *sync.Mutex points to it.
// The browser's events take the state lock on the connection's reader, so no code waits for the browser while holding
// it. A function whose name ends in Locked needs the state lock held. Locks are taken in this order:
//
//  1. Restorer.replayMu, or a session's resumeMu, firstTabMu or setupMu
//  2. a session's partitionMu, AnonymousProfile.mu, or the supervisor's lifecycle lock
//  3. the state lock
//  4. the locks inside a tab, a download folder, the counters and restore.Store
//
// The group is layer 3. It may import tab, layer 1 (chromium, match, model and security), internal and libs.
package session

// Package person groups the code that keeps the person, Gateway's human user, in charge.
//
//   - handoff tracks who controls each session, the agents' requests for help, and the timeline of calls.
//   - pairing holds the credentials and listeners of the extension and of remote agents.
//   - chosen keeps the files that the person has chosen in the HUD for a page.
//   - video records sessions.
//   - desktop shows notifications and the tray icon.
//
// It is in layer 4. It may import session, tab, layer 1, internal and libs.
package person

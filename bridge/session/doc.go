// Package session decides which tab belongs to which caller. A session is one caller's set of tabs, with its own
// active tab, mark numbers and settings. All sessions share one browser.
//
// Its subpackage restore brings sessions back after the browser or the host has ended.
//
// The group is layer 3. It may import tab, layer 1 (chromium, match, model and security), internal and libs.
package session

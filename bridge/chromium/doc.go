// Package chromium groups the code that starts a browser and talks to it.
//
//   - cdp is the client of the Chrome DevTools Protocol. cdp/cdptest plays the browser in tests.
//   - browser launches a browser, or attaches to a running one or to a Selenium Grid.
//   - download names downloaded files and tracks their progress.
//
// It is in layer 1. It may import security, internal and libs.
package chromium

// Package tab groups everything that concerns a single browser tab.
//
//   - page tracks the tab's frames, dialogs and requests, and calls the page script.
//   - script is the page script: TypeScript that runs in an isolated world of each frame.
//   - view reads the page as text, and screenshot as an image.
//   - act performs actions such as click and fill, and input sends their mouse and keyboard events.
//   - wait checks and waits for conditions.
//   - message logs the page's toasts and live regions.
//   - consent refuses cookie banners.
//   - capture logs console output and network traffic.
//   - source finds the line that the developer wrote, through source maps.
//   - audit checks accessibility with axe-core, and finds layout faults.
//   - style finds the rule and the source line that set an element's style.
//   - perf measures loads and interactions, and records their traces.
//   - emulate applies device emulation and request rules.
//   - storage reads and writes cookies and web storage.
//   - screencast streams the tab's picture.
//   - popup describes the browser's lists and pickers, which that picture lacks, and answers them for the person.
//   - webmcp calls the tools that a page offers.
//
// It is layer 2, and knows nothing of sessions. It may import layer 1 (chromium, match, model and security), internal
// and libs.
package tab

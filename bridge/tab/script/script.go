// Package script embeds the code that runs inside pages. Its TypeScript source is in this folder, and
// "make generate" bundles it into dist.
package script

import _ "embed"

// Bundle is the page script. It runs in an isolated world of each frame, and main.ts lists its methods.
//
//go:embed dist/page.js
var Bundle string

// PromptHooks holds back the browser's own prompts. It runs in the page's own world of each frame, after Bundle.
//
//go:embed dist/hooks.js
var PromptHooks string

// ToPlainValue is a JavaScript function that converts the object it is called on into plain data.
//
//go:embed value.js
var ToPlainValue string

// ReadGlobals is a JavaScript function that returns the state that an app keeps in global variables.
//
//go:embed globals.js
var ReadGlobals string

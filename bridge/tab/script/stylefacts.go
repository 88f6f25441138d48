package script

import _ "embed"

// StyleFacts is a JavaScript function that returns the computed styles of the element that it is called on.
//
//go:embed stylefacts.js
var StyleFacts string

package script

import _ "embed"

// ReadPDF is a JavaScript function that returns the bytes of the PDF that a tab shows.
//
//go:embed pdf.js
var ReadPDF string

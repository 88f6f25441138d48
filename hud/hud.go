// Package hud holds the HUD's page, built by scripts/bundle from src.
package hud

import (
	"embed"
	"io/fs"
)

//go:embed dist
var built embed.FS

// Assets are the files that the host serves.
func Assets() fs.FS {
	assets, _ := fs.Sub(built, "dist") // The name is valid.
	return assets
}

// ExtensionOrigin follows from the public key in the extension's manifest, wherever that is unpacked.
const ExtensionOrigin = "chrome-extension://nalkbblcfgfdnpdlffgjehbagbniljmf"

//go:embed extension
var extension embed.FS

// Extension has the files that Chrome loads.
func Extension() fs.FS {
	files, _ := fs.Sub(extension, "extension") // The name is valid.
	return files
}

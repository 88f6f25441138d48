// Package hud embeds the built files of the HUD, the web page in which the person watches and takes over sessions,
// and of the Chrome extension. scripts/bundle builds both from the TypeScript in src.
package hud

import (
	"embed"
	"io/fs"
)

// ExtensionOrigin is the origin of the extension's pages. Chrome derives it from the public key in the manifest, so
// it does not depend on the folder that the extension is loaded from.
const ExtensionOrigin = "chrome-extension://nalkbblcfgfdnpdlffgjehbagbniljmf"

//go:embed dist
var dist embed.FS

//go:embed extension
var extension embed.FS

// Assets returns the files of the HUD's page, for the host to serve.
func Assets() fs.FS {
	assets, _ := fs.Sub(dist, "dist") // Sub fails only for an invalid path.
	return assets
}

// Extension returns the files of the unpacked extension, for Chrome to load.
func Extension() fs.FS {
	files, _ := fs.Sub(extension, "extension") // Sub fails only for an invalid path.
	return files
}

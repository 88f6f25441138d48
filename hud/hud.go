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

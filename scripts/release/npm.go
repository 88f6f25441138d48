package main

import (
	_ "embed"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed launch.js
var launchScript []byte

// packageJSON has no field for scripts: installing a package only unpacks it.
type packageJSON struct {
	Name        string            `json:"name"`
	Version     string            `json:"version"`
	Description string            `json:"description"`
	License     string            `json:"license"`
	Private     bool              `json:"private,omitempty"`
	Repository  map[string]string `json:"repository,omitempty"`
	// MCPName proves to the MCP registry that the package belongs to the server of that name.
	MCPName   string            `json:"mcpName,omitempty"`
	OS        []string          `json:"os,omitempty"`
	CPU       []string          `json:"cpu,omitempty"`
	Bin       map[string]string `json:"bin,omitempty"`
	Platforms map[string]string `json:"optionalDependencies,omitempty"`
	// PreferUnplugged has Yarn unpack the package, since a program cannot run from inside a zip file.
	PreferUnplugged bool `json:"preferUnplugged"`
}

func (r release) basePackage() packageJSON {
	base := packageJSON{
		Name:            r.packageName(),
		Version:         r.version,
		Description:     "Commands and an MCP server that drive a real Chromium",
		License:         "MIT",
		PreferUnplugged: true,
	}
	if r.repository != "" {
		base.Repository = map[string]string{"type": "git", "url": "git+" + r.repositoryURL() + ".git"}
	}
	return base
}

// nodeNames returns Node's names for the archive's system and processor.
func (a archive) nodeNames() (system, processor string) {
	return strings.Replace(a.system, "windows", "win32", 1), strings.Replace(a.processor, "amd64", "x64", 1)
}

// platformPackage returns the description and the files of a package that holds an archive's content.
func (r release) platformPackage(platform archive) (_ packageJSON, _ []file, suffix string, _ error) {
	system, processor := platform.nodeNames()
	description := r.basePackage()
	description.OS = []string{system}
	description.CPU = []string{processor}
	files, err := readArchive(platform.path)
	return description, files, "-" + system + "-" + processor, err
}

// writeStandalonePackage writes the package that is installed from its file. npm links the commands straight to the
// programs in it, and needs no registry. It has the main package's name, so that either can replace the other.
func (r release) writeStandalonePackage(platform archive) error {
	description, files, suffix, err := r.platformPackage(platform)
	if err != nil {
		return err
	}
	description.Private = true
	description.Bin = commandsIn(files)
	return writePackage(filepath.Join(r.dist, "gateway"+suffix+".tgz"), description, files)
}

// writeRegistryPackages writes a package for each platform into dist/npm/platforms, and into dist/npm the main package,
// from whose optional dependencies npm picks the one that fits.
//
// Only the main package declares commands. When npm 10 drops another platform's package, it also deletes the links
// for that package's commands.
func (r release) writeRegistryPackages(archives []archive) error {
	folder := filepath.Join(r.dist, "npm", "platforms")
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	main := r.basePackage()
	main.MCPName = r.serverName()
	main.Platforms = map[string]string{}
	var lastFiles []file
	for _, platform := range archives {
		description, files, suffix, err := r.platformPackage(platform)
		if err != nil {
			return err
		}
		description.Name += suffix
		if err := writePackage(filepath.Join(folder, "gateway"+suffix+".tgz"), description, files); err != nil {
			return err
		}
		main.Platforms[description.Name] = r.version
		lastFiles = files
	}
	return writeMainPackage(filepath.Join(r.dist, "npm", "gateway.tgz"), main, lastFiles)
}

// writeMainPackage writes a package with a launcher for each command among a platform's files.
func writeMainPackage(target string, description packageJSON, platformFiles []file) error {
	commands := commandsIn(platformFiles)
	files := slices.DeleteFunc(platformFiles, func(f file) bool { return strings.Contains(f.name, "/") })
	files = append(files, file{"launch.js", 0o644, launchScript})
	// npx runs the command that is named like the package, and MCP clients start servers with npx.
	description.Bin = map[string]string{path.Base(description.Name): "bin/gw-mcp.js"}
	for command := range commands {
		description.Bin[command] = "bin/" + command + ".js"
		launcher := []byte("#!/usr/bin/env node\nrequire(\"../launch.js\")(__filename);\n")
		files = append(files, file{description.Bin[command], 0o755, launcher})
	}
	return writePackage(target, description, files)
}

// commandsIn maps the name of each command to its file.
func commandsIn(files []file) map[string]string {
	commands := map[string]string{}
	for _, f := range files {
		if program, ok := strings.CutPrefix(f.name, "bin/"); ok {
			commands[strings.TrimSuffix(program, ".exe")] = f.name
		}
	}
	return commands
}

func writePackage(target string, description packageJSON, files []file) error {
	files = append(files, file{"package.json", 0o644, encode(description)})
	if err := writeArchive(target, "package", files); err != nil {
		return fmt.Errorf("%s: %w", target, err)
	}
	return nil
}

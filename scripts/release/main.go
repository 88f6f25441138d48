// Command release turns the archives in dist, which make dist or GoReleaser has built, into the other files of a
// release: the manifest that gw-browser update reads, the npm packages, and the MCP registry's server.json. It is run
// from the repository's root.
package main

import (
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"gateway/bridge/host/selfupdate"
	"gateway/libs/version"
)

// placeholderOwner stands for the repository's owner in server.json, and in packages that are not for publishing.
const placeholderOwner = "unpublished"

// release is what the files are made from.
type release struct {
	// root is the repository's root, and dist is the folder of the archives.
	root, dist string
	version    string
	// repository is OWNER/NAME on GitHub, or "" for packages that are only installed from their files.
	repository string
}

// archive is the release for one platform, which has Go's names for its system and processor.
type archive struct{ path, system, processor string }

func main() {
	r := release{root: ".", dist: "dist"}
	flag.StringVar(&r.version, "version", version.Version, "the version of the commands in the archives")
	flag.StringVar(&r.repository, "repository", "", "`OWNER/NAME` on GitHub: also make the files for the registries")
	flag.Parse()
	if err := r.write(); err != nil {
		log.Fatal(err)
	}
}

func (r release) write() error {
	archives, err := r.findArchives()
	if err != nil {
		return err
	}
	if err := r.writeManifest(archives); err != nil {
		return err
	}
	for _, platform := range archives {
		if err := r.writeStandalonePackage(platform); err != nil {
			return err
		}
	}
	if r.repository == "" {
		return nil
	}
	if err := r.writeRegistryPackages(archives); err != nil {
		return err
	}
	return r.writeServerEntry()
}

func (r release) findArchives() ([]archive, error) {
	paths, _ := filepath.Glob(filepath.Join(r.dist, "gateway-*-*.tar.gz")) // The pattern is valid.
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no archive: run make dist", r.dist)
	}
	var archives []archive
	for _, path := range paths {
		words := strings.Split(strings.TrimSuffix(filepath.Base(path), ".tar.gz"), "-")
		archives = append(archives, archive{path, words[1], words[2]})
	}
	return archives, nil
}

func (r release) writeManifest(archives []archive) error {
	entries := map[string]selfupdate.Archive{}
	for _, platform := range archives {
		data, err := os.ReadFile(platform.path)
		if err != nil {
			return err
		}
		entries[platform.system+"/"+platform.processor] = selfupdate.Archive{
			URL:    filepath.Base(platform.path),
			SHA256: fmt.Sprintf("%x", sha256.Sum256(data)),
		}
	}
	manifest := selfupdate.Manifest{Format: selfupdate.ManifestFormat, Version: r.version, Archives: entries}
	return os.WriteFile(filepath.Join(r.dist, "manifest.json"), encode(manifest), 0o644)
}

// writeServerEntry fills in the repository's server.json with the release's names and version.
func (r release) writeServerEntry() error {
	data, err := os.ReadFile(filepath.Join(r.root, "server.json"))
	if err != nil {
		return err
	}
	var entry map[string]any
	if err := json.Unmarshal(data, &entry); err != nil {
		return err
	}
	entry["name"] = r.serverName()
	entry["version"] = r.version
	entry["repository"] = map[string]string{"url": r.repositoryURL(), "source": "github"}
	npmPackage := entry["packages"].([]any)[0].(map[string]any)
	npmPackage["identifier"] = r.packageName()
	npmPackage["version"] = r.version
	return os.WriteFile(filepath.Join(r.dist, "server.json"), encode(entry), 0o644)
}

func (r release) owner() string {
	if owner, _, ok := strings.Cut(r.repository, "/"); ok {
		return owner
	}
	return placeholderOwner
}

func (r release) repositoryURL() string { return "https://github.com/" + r.repository }
func (r release) serverName() string    { return "io.github." + r.owner() + "/gateway" }
func (r release) packageName() string   { return "@" + strings.ToLower(r.owner()) + "/gateway" }

func encode(value any) []byte {
	data, _ := json.MarshalIndent(value, "", "  ") // Only strings, numbers and collections of them are encoded.
	return append(data, '\n')
}

package selfupdate

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"runtime"
	"time"

	"golang.org/x/mod/semver"

	"gateway/libs/problem"
)

// ManifestFormat is the version of the manifest's format that this code reads.
const ManifestFormat = 1

// Manifest describes a release. It is published as manifest.json, beside the archives.
type Manifest struct {
	Format  int    `json:"format"`
	Version string `json:"version"`
	// Archives has an entry for each platform, such as "linux/amd64".
	Archives map[string]Archive `json:"archives"`
}

// Archive is a .tar.gz file with one top folder, which holds bin and share.
type Archive struct {
	// URL may be relative to the manifest's address, so that a copy of a release's files is a mirror.
	URL    string `json:"url"`
	SHA256 string `json:"sha256"`
}

// release is what a manifest offers to this platform.
type release struct {
	version  string
	archive  *url.URL
	checksum []byte
}

const (
	platform = runtime.GOOS + "/" + runtime.GOARCH

	manifestTimeout  = 30 * time.Second
	maxManifestBytes = 1 << 20
	maxRedirects     = 10
)

// fetchRelease downloads and checks the manifest.
func fetchRelease(ctx context.Context, options Options) (release, error) {
	setting := "url under [update] in " + options.ConfigPath
	if options.ManifestURL == "" {
		return release{}, problem.New(problem.NotConfigured, "this build has no address to get updates from").
			Try("build again from newer source, or set %s to a release's manifest.json", setting)
	}
	address, err := url.Parse(options.ManifestURL)
	if err == nil {
		err = checkAddress(address)
	}
	if err != nil {
		return release{}, problem.New(problem.BadConfig, "the address of updates is wrong: %v", err).
			Try("set %s to the https address of a release's manifest.json", setting)
	}
	data, err := get(ctx, address, maxManifestBytes, manifestTimeout)
	if ctx.Err() != nil {
		return release{}, cancelled()
	}
	if err != nil {
		return release{}, problem.New(problem.DownloadFailed, "cannot read %s: %v", address.Redacted(), err).
			Try("check the network and try again, or set %s to another address", setting)
	}
	latest, err := parseManifest(data, address)
	if err != nil {
		return release{}, problem.New(problem.DownloadFailed, "cannot use %s: %v", address.Redacted(), err).
			Try("set %s to another release's manifest.json, or install the release by hand", setting)
	}
	return latest, nil
}

func parseManifest(data []byte, address *url.URL) (release, error) {
	var manifest Manifest
	err := json.Unmarshal(data, &manifest)
	// A newer format comes first, since it would explain a field of another type.
	if manifest.Format > ManifestFormat {
		return release{}, fmt.Errorf("it has format %d, for a newer Gateway", manifest.Format)
	}
	if err != nil || manifest.Format != ManifestFormat || !semver.IsValid("v"+manifest.Version) {
		return release{}, errors.New("it is not the manifest of a release")
	}
	archive, ok := manifest.Archives[platform]
	if !ok {
		return release{}, fmt.Errorf("release %s has no build for %s", manifest.Version, platform)
	}
	checksum, err := hex.DecodeString(archive.SHA256)
	if err != nil || len(checksum) != sha256.Size {
		return release{}, fmt.Errorf("it has no SHA-256 checksum for %s", platform)
	}
	location, err := address.Parse(archive.URL)
	if err != nil {
		return release{}, err
	}
	return release{manifest.Version, location, checksum}, checkAddress(location)
}

// checkAddress refuses an address whose content could be changed on its way, together with the checksums.
func checkAddress(address *url.URL) error {
	ip, _ := netip.ParseAddr(address.Hostname()) // A name gives the zero address, which is not loopback.
	isLoopback := ip.IsLoopback() || address.Hostname() == "localhost"
	if address.Scheme == "https" || address.Scheme == "http" && isLoopback {
		return nil
	}
	return fmt.Errorf("%s is neither https nor http on this machine", address.Redacted())
}

// get returns the content at an address.
func get(ctx context.Context, address *url.URL, maxBytes int64, timeout time.Duration) ([]byte, error) {
	client := &http.Client{Timeout: timeout, CheckRedirect: checkRedirect}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, err
	}
	// Otherwise an archive that a server labels as gzip-encoded would be unpacked, and fail its checksum.
	request.Header.Set("Accept-Encoding", "identity")
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, failed.Err
	}
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	data, err := io.ReadAll(io.LimitReader(response.Body, maxBytes+1))
	if int64(len(data)) > maxBytes {
		return nil, fmt.Errorf("it is larger than %d MiB", maxBytes>>20)
	}
	return data, err
}

func checkRedirect(next *http.Request, earlier []*http.Request) error {
	if len(earlier) >= maxRedirects {
		return errors.New("there are too many redirects")
	}
	return checkAddress(next.URL)
}

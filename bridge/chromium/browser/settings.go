package browser

import (
	"context"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/chromedp/cdproto/extensions"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/chrome"
	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

// maxCertificateBytes limits a file of certificates. A system's whole bundle has about 250 kB.
const maxCertificateBytes = 4 << 20

// newLaunchPlan reads the environment, and the files that the person's settings name.
func newLaunchPlan(dir home.Dir, settings chrome.Settings, headless bool) (launchPlan, error) {
	proxy, err := ProxySetting()
	if err != nil {
		return launchPlan{}, err
	}
	plan := launchPlan{
		system:   system{goos: runtime.GOOS, isRoot: os.Geteuid() == 0, sharedMemory: sharedMemorySize()},
		settings: settings,
		proxy:    proxy,
		headless: headless,
	}
	plan.settings.Extensions = nil
	for _, given := range settings.Extensions {
		folder := settingPath(dir, given)
		if _, err := os.Stat(filepath.Join(folder, "manifest.json")); err != nil {
			return launchPlan{}, problem.New(problem.BadConfig, "browser.extensions: %s has no manifest.json", folder).
				Try("in config.toml, name the folder of an unpacked extension")
		}
		plan.settings.Extensions = append(plan.settings.Extensions, folder)
	}
	for _, given := range settings.CertificateAuthorities {
		certificates, err := readCertificates(settingPath(dir, given))
		if err != nil {
			return launchPlan{}, problem.New(problem.BadConfig, "browser.certificate_authorities: %v", err).
				Try("in config.toml, name a file with the authority's certificate, in PEM or DER")
		}
		plan.authorities = append(plan.authorities, certificates...)
	}
	return plan, nil
}

// settingPath resolves a path in config.toml, which may be relative to that file or begin with ~/.
func settingPath(dir home.Dir, given string) string {
	inHome, isInHome := strings.CutPrefix(given, "~/")
	if userHome, err := os.UserHomeDir(); isInHome && err == nil {
		return filepath.Join(userHome, inHome)
	}
	if filepath.IsAbs(given) {
		return given
	}
	return dir.Base().Path(given)
}

func readCertificates(path string) ([][]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxCertificateBytes+1))
	if err != nil {
		return nil, err
	}
	if len(data) > maxCertificateBytes {
		return nil, fmt.Errorf("%s is over %d MiB", path, maxCertificateBytes>>20)
	}
	certificates, err := parseCertificates(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return certificates, nil
}

// parseCertificates returns the certificates of a DER or PEM file, each in DER.
func parseCertificates(data []byte) ([][]byte, error) {
	if certificate, err := x509.ParseCertificate(data); err == nil {
		return [][]byte{certificate.Raw}, nil
	}
	text, err := textfile.Decode(data, "the file")
	if err != nil {
		return nil, errors.New("it has no certificate")
	}
	var certificates [][]byte
	for block, rest := pem.Decode([]byte(text)); block != nil; block, rest = pem.Decode(rest) {
		if block.Type != "CERTIFICATE" {
			continue
		}
		if _, err := x509.ParseCertificate(block.Bytes); err != nil {
			return nil, fmt.Errorf("its certificate %d is damaged: %w", len(certificates)+1, err)
		}
		certificates = append(certificates, block.Bytes)
	}
	if len(certificates) < strings.Count(text, "-----BEGIN CERTIFICATE-----") {
		return nil, errors.New("a certificate in it is cut short or damaged")
	}
	if len(certificates) == 0 {
		return nil, errors.New("it has no certificate")
	}
	return certificates, nil
}

// loadExtensions loads unpacked extensions into a running browser. They last until the browser exits.
func loadExtensions(ctx context.Context, root *cdp.Session, folders []string) error {
	for _, folder := range folders {
		_, err := cdp.Call(ctx, root, extensions.LoadUnpacked, extensions.LoadUnpackedParams{Path: folder})
		if err != nil {
			return problem.New(problem.BadConfig, "browser.extensions: the browser refuses %s: %v", folder, err).
				Try("correct the extension, or take it out of config.toml")
		}
	}
	return nil
}

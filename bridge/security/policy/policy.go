// Package policy holds the limits that the person sets in config.toml, and checks URLs, files, tool calls and actions
// against them. No tool that an agent can call changes the limits. A check allows its subject, refuses it, or requires
// the person's confirmation first. docs/security.md describes the settings.
package policy

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"gateway/libs/home"
	"gateway/libs/problem"
	"gateway/libs/textfile"
)

const maxConfigMiB = 1

// These are the file versions (see fileVersion) that do not describe a file.
const (
	noFile = ""
	// notRead differs from the version of any file, so it makes the next Refresh read the file.
	notRead = "unread"
)

// Policy holds the current settings and the pending confirmations. It is safe for concurrent use.
type Policy struct {
	Audit *Audit

	// base is the state folder that all profiles share.
	base   home.Dir
	config atomic.Pointer[Config]

	// mu guards the fields below, and serialises edits of the file.
	mu sync.Mutex
	// hostPorts are the ports on which the host itself listens. The browser may not connect to them.
	hostPorts []string
	// loadedVersion identifies the state of the file when it was last read, and configErr is the error of that read.
	loadedVersion      string
	configErr          error
	confirmations      []*confirmation
	lastConfirmationID int
}

// New reads the config file, which all profiles share. If the file is invalid, every domain is denied until the person
// corrects it.
func New(dir home.Dir, audit *Audit, hostPorts ...int) *Policy {
	p := &Policy{Audit: audit, base: dir.Base(), loadedVersion: notRead}
	for _, port := range hostPorts {
		p.hostPorts = append(p.hostPorts, strconv.Itoa(port))
	}
	p.config.Store(&Config{Idle: duration{defaultIdle}, Domains: Domains{Deny: []Domain{anyDomain}}})
	_, _ = p.Refresh() // Every tool call refreshes again, and reports the error.
	return p
}

// BlockPort adds a port on which the host listens, so that the browser may not connect to it. It takes effect at the
// next Refresh.
func (p *Policy) BlockPort(port int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hostPorts = append(slices.Clip(p.hostPorts), strconv.Itoa(port))
	p.loadedVersion = notRead
}

// Config returns the current settings. The caller must not change them.
func (p *Policy) Config() *Config { return p.config.Load() }

// Refresh reads the config file again if it has changed, and reports whether new settings are in force. While the file
// is invalid, every call returns BAD_CONFIG and the last valid settings stay in force.
func (p *Policy) Refresh() (changed bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	path := p.base.Path(home.ConfigFile)
	version := fileVersion(path)
	if version == p.loadedVersion {
		return false, p.configErr
	}
	p.loadedVersion = version
	p.configErr = nil

	config, err := loadConfig(path, version != noFile)
	if err != nil {
		reason := strings.TrimPrefix(err.Error(), string(problem.BadRequest)+": ")
		p.configErr = problem.New(problem.BadConfig, "%s: %s", path, reason).
			Try("the person must correct the file; no tool runs until then")
		return false, p.configErr
	}
	config.Domains.hostPorts = p.hostPorts
	p.config.Store(config)
	return true, nil
}

// fileVersion returns a text that changes when a file does, without reading the file.
func fileVersion(path string) string {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return noFile
	}
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size(), info.Mode())
}

// loadConfig reads and parses the config file. Without a file it returns the defaults.
func loadConfig(path string, exists bool) (*Config, error) {
	if !exists {
		return parseConfig("")
	}
	text, err := textfile.Open(path, maxConfigMiB)
	if err != nil {
		return nil, err
	}
	return parseConfig(text)
}

// Package policy holds the limits that only the person sets, and judges requests, files and actions by them.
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

const largestConfigMiB = 1

// Policy is safe for concurrent use.
type Policy struct {
	Audit *Audit

	base home.Dir
	// ownPorts is guarded by mu.
	ownPorts []string
	config   atomic.Pointer[Config]

	mu      sync.Mutex
	stamp   string
	failure error
	asks    []*ask
	lastAsk int
}

// New reads the config file that all profiles share. If that is wrong, the browser may go nowhere until it is mended.
func New(dir home.Dir, audit *Audit, ownPorts ...int) *Policy {
	p := &Policy{Audit: audit, base: dir.Base(), stamp: "unread"}
	for _, port := range ownPorts {
		p.ownPorts = append(p.ownPorts, strconv.Itoa(port))
	}
	p.config.Store(&Config{Idle: duration{defaultIdle}, Domains: Domains{Deny: []Domain{{}}}})
	_, _ = p.Refresh() // Every call reports it.
	return p
}

// Shield keeps the browser from another of the host's ports, from the next Refresh on.
func (p *Policy) Shield(port int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ownPorts = append(slices.Clip(p.ownPorts), strconv.Itoa(port))
	p.stamp = "unread"
}

// Config returns the settings in force.
func (p *Policy) Config() *Config { return p.config.Load() }

// Refresh reads the file again if it has changed. While it is wrong, that is the answer, and the last good settings stay.
func (p *Policy) Refresh() (changed bool, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	path := p.base.Path(home.ConfigFile)
	stamp := ""
	text := ""
	if info, err := os.Stat(path); err == nil {
		stamp = fmt.Sprint(info.ModTime().UnixNano(), info.Size(), info.Mode())
	} else if !errors.Is(err, fs.ErrNotExist) {
		stamp = err.Error()
	}
	if stamp == p.stamp {
		return false, p.failure
	}
	p.stamp, p.failure = stamp, nil
	if stamp != "" {
		text, err = textfile.Open(path, largestConfigMiB)
	}
	var config *Config
	if err == nil {
		config, err = parseConfig(text)
	}
	if err != nil {
		p.failure = problem.New(problem.BadConfig, "%s: %s", path, strings.TrimPrefix(err.Error(), string(problem.BadRequest)+": ")).
			Try("the person must correct that; no tool runs until then")
		return false, p.failure
	}
	config.Domains.ownPorts = p.ownPorts
	p.config.Store(config)
	return true, nil
}

const personsHint = "only the person can change that, in " + home.ConfigFile

// CheckURL returns the failure for a URL that the browser may not go to. Nothing is logged.
func (p *Policy) CheckURL(url string) error {
	why := p.Config().Domains.Refusal(url)
	hint := personsHint
	switch why {
	case "":
		return nil
	case ownAddress, ownPage:
		hint = "open another page: no setting allows this"
	}
	return problem.New(problem.Forbidden, "%.200s is refused: %s", withoutQuery(url), why).Try("%s", hint)
}

// CheckMemory returns the failure for an address, or for "" anything, that the memory may not store.
func (p *Policy) CheckMemory(url string) error {
	if config := p.Config(); !config.Memory.Enabled {
		return problem.New(problem.Forbidden, "the memory is switched off").Try(personsHint)
	} else if config.Withholds(url) {
		return problem.New(problem.Forbidden, "its domain is excluded from the memory").Try(personsHint)
	}
	return nil
}

// withoutQuery leaves out the parts of a URL that are likely to hold a credential.
func withoutQuery(url string) string {
	url, _, _ = strings.Cut(strings.ReplaceAll(url, "#", "?"), "?")
	if parts := authority.FindStringSubmatch(url); parts != nil && strings.Contains(parts[0], "@") {
		return parts[1] + "://" + parts[2] + url[len(parts[0]):]
	}
	return url
}

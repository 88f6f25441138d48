package policy

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Domain is a rule that covers a host and all its subdomains, on one port or on any.
type Domain struct {
	// host and port are "" if the rule covers any.
	host, port string
	// subdomainsOnly is true for a rule such as *.example.com, which does not cover the host itself.
	subdomainsOnly bool
}

// anyDomain covers every host and port.
var anyDomain = Domain{}

var hostName = regexp.MustCompile(`^[a-z0-9_-]+(?:\.[a-z0-9_-]+)*$`)

// UnmarshalText reads example.com, *.example.com, an IP address or *, each with or without a port. It ignores a scheme
// and a final slash.
func (d *Domain) UnmarshalText(text []byte) error {
	domain, ok := parseDomain(string(text))
	if !ok {
		return fmt.Errorf("%q is not a domain such as example.com, *.example.com or 127.0.0.1:8080", text)
	}
	*d = domain
	return nil
}

func parseDomain(text string) (domain Domain, ok bool) {
	text = strings.TrimSuffix(strings.TrimSpace(text), "/")
	if _, afterScheme, found := strings.Cut(text, "://"); found {
		text = afterScheme
	}
	host, port, err := net.SplitHostPort(text)
	if err == nil {
		number, err := strconv.ParseUint(port, 10, 16)
		if err != nil {
			return Domain{}, false
		}
		domain.port = strconv.FormatUint(number, 10)
	} else {
		host = strings.Trim(text, "[]")
	}
	if host == "*" {
		return domain, true
	}
	host, domain.subdomainsOnly = strings.CutPrefix(host, "*.")
	domain.host = canonicalHost(strings.TrimPrefix(host, "."))
	_, err = netip.ParseAddr(domain.host)
	return domain, err == nil || hostName.MatchString(domain.host)
}

// String returns the rule in the form that UnmarshalText reads.
func (d Domain) String() string {
	host := cmp.Or(d.host, "*")
	if d.subdomainsOnly {
		host = "*." + host
	}
	if d.port == "" {
		return host
	}
	return net.JoinHostPort(host, d.port)
}

// Covers reports whether a URL is in the domain. A URL that does not use the network is in no domain.
func (d Domain) Covers(url string) bool {
	target, isNetwork := parseEndpoint(url)
	return isNetwork && d.covers(target)
}

func (d Domain) covers(target endpoint) bool {
	if d.port != "" && d.port != target.port {
		return false
	}
	isHostItself := target.host == d.host && !d.subdomainsOnly
	return d.host == "" || isHostItself || strings.HasSuffix(target.host, "."+d.host)
}

func anyCovers(domains []Domain, target endpoint) bool {
	return slices.ContainsFunc(domains, func(d Domain) bool { return d.covers(target) })
}

func anyCoversURL(domains []Domain, url string) bool {
	target, isNetwork := parseEndpoint(url)
	return isNetwork && anyCovers(domains, target)
}

// Domains holds the rules for where the browser may go.
type Domains struct {
	// Allow lists the only domains that may be visited, unless it is empty. Deny takes precedence over it.
	Allow []Domain `toml:"-"`
	Deny  []Domain `toml:"-"`
	// LinkLocal allows link-local addresses and the metadata services of cloud machines.
	LinkLocal bool `toml:"allow_link_local"`

	// AllowEntries and DenyEntries are the two lists as the file has them.
	AllowEntries []domainEntry `toml:"allow"`
	DenyEntries  []domainEntry `toml:"deny"`

	// hostPorts are the ports on which the host itself listens.
	hostPorts []string
}

// HasLists reports whether the person has allowed or denied any domain.
func (d *Domains) HasLists() bool { return len(d.Allow)+len(d.Deny) > 0 }

// These are the reasons for a refusal that no setting can change.
const (
	reasonBrowserPage = "the browser's own pages are not for tools"
	reasonHostAddress = "it is Gateway's own address"
)

var browserPage = regexp.MustCompile(
	`(?i)^(?:chrome(?:-untrusted|-search|-extension)?|devtools|edge|brave|view-source):`,
)

// Refusal returns the reason why the browser may not go to a URL, or "" if it may.
func (d *Domains) Refusal(url string) string {
	target, isNetwork := parseEndpoint(url)
	switch {
	case browserPage.MatchString(url):
		return reasonBrowserPage
	case !isNetwork:
		return ""
	case slices.Contains(d.hostPorts, target.port) && target.isThisMachine():
		return reasonHostAddress
	case target.isLinkLocal() && !d.LinkLocal:
		return "link-local addresses are denied"
	case anyCovers(d.Deny, target):
		return target.host + " is a denied domain"
	case len(d.Allow) > 0 && !anyCovers(d.Allow, target):
		return target.host + " is not an allowed domain"
	}
	return ""
}

// BlocksCookieDomain reports whether a cookie's domain is denied on every port, or is outside the allow list. A cookie
// is also sent to subdomains, so an allowed subdomain puts the cookie's domain inside the list.
func (d *Domains) BlocksCookieDomain(cookieDomain string) bool {
	host := canonicalHost(strings.Trim(cookieDomain, ".[]"))
	if anyCovers(d.Deny, endpoint{host: host}) {
		return true
	}
	receivesCookie := func(allowed Domain) bool {
		return allowed.covers(endpoint{host, allowed.port}) || strings.HasSuffix("."+allowed.host, "."+host)
	}
	return len(d.Allow) > 0 && !slices.ContainsFunc(d.Allow, receivesCookie)
}

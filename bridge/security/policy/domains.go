package policy

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// Domain is a host with all under it, and perhaps one port. The host "" is any.
type Domain struct {
	host, port string
	// onlyUnder leaves out the host itself.
	onlyUnder bool
}

var hostName = regexp.MustCompile(`^[a-z0-9_-]+(?:\.[a-z0-9_-]+)*$`)

// UnmarshalText reads example.com, *.example.com, an IP address or *, each with or without a port. A scheme is passed over.
func (d *Domain) UnmarshalText(text []byte) error {
	rest := strings.TrimSuffix(strings.TrimSpace(string(text)), "/")
	if _, after, found := strings.Cut(rest, "://"); found {
		rest = after
	}
	host, port, err := net.SplitHostPort(rest)
	if number, bad := strconv.ParseUint(port, 10, 16); err != nil {
		host = strings.Trim(rest, "[]")
	} else if port = fmt.Sprint(number); bad != nil {
		host = ""
	}
	*d = Domain{port: port}
	if host == "*" {
		return nil
	}
	host, d.onlyUnder = strings.CutPrefix(host, "*.")
	d.host = canonicalHost(strings.TrimPrefix(host, "."))
	if _, err := netip.ParseAddr(d.host); err != nil && !hostName.MatchString(d.host) {
		return fmt.Errorf("%q is not a domain such as example.com, *.example.com or 127.0.0.1:8080", text)
	}
	return nil
}

var number = regexp.MustCompile(`^(?:0x[0-9a-f]*|\d+)$`)

// canonicalHost writes a host as a browser does, with an IPv4 address in one way however it was given.
func canonicalHost(host string) string {
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	host = strings.TrimRight(strings.ToLower(host), ".")
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().WithZone("").String()
	}
	// See https://url.spec.whatwg.org/#concept-ipv4-parser.
	parts := strings.Split(host, ".")
	var whole uint64
	for i, part := range parts {
		value, err := strconv.ParseUint(part, 0, 32)
		if len(parts) > 4 || err != nil || !number.MatchString(part) {
			return host
		}
		if i < len(parts)-1 {
			value <<= 8 * (3 - i)
		}
		whole += value
	}
	return netip.AddrFrom4([4]byte{byte(whole >> 24), byte(whole >> 16), byte(whole >> 8), byte(whole)}).String()
}

func (d Domain) covers(to place) bool {
	return (d.port == "" || d.port == to.port) &&
		(d.host == "" || to.host == d.host && !d.onlyUnder || strings.HasSuffix(to.host, "."+d.host))
}

// Covers reports whether a URL is in the domain.
func (d Domain) Covers(url string) bool {
	to, networked := placeOf(url)
	return networked && d.covers(to)
}

func (d Domain) String() string {
	host := cmp.Or(d.host, "*")
	if d.onlyUnder {
		host = "*." + host
	}
	if d.port == "" {
		return host
	}
	return net.JoinHostPort(host, d.port)
}

func anyCovers(domains []Domain, to place) bool {
	return slices.ContainsFunc(domains, func(d Domain) bool { return d.covers(to) })
}

// place is where a request goes.
type place struct{ host, port string }

var (
	usualPorts = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}
	authority  = regexp.MustCompile(`^(?:blob:)?([a-zA-Z]+):[/\\]*(?:[^/\\?#]*@)?([^/\\?#]*)`)
)

// placeOf reports false for a URL that names no host on a network.
func placeOf(address string) (to place, networked bool) {
	parts := authority.FindStringSubmatch(address)
	if parts == nil || usualPorts[strings.ToLower(parts[1])] == "" {
		return to, false
	}
	host, port, err := net.SplitHostPort(parts[2])
	if err != nil {
		host = strings.Trim(parts[2], "[]")
	}
	if plain, err := url.PathUnescape(host); err == nil {
		host = plain
	}
	return place{canonicalHost(host), cmp.Or(strings.TrimLeft(port, "0"), usualPorts[strings.ToLower(parts[1])])}, true
}

// Cloud machines hand out their credentials at a link-local address, and at these.
var metadataHosts = []string{"metadata.google.internal", "fd00:ec2::254", "100.100.100.200"}

func (p place) isLinkLocal() bool {
	address, _ := netip.ParseAddr(p.host) // A name gives an address that is nothing.
	return address.IsLinkLocalUnicast() || slices.Contains(metadataHosts, p.host)
}

func (p place) isThisMachine() bool {
	address, _ := netip.ParseAddr(p.host) // As above.
	return address.IsLoopback() || address.IsUnspecified() || p.host == "localhost" ||
		strings.HasSuffix(p.host, ".localhost")
}

// Domains are the rules for where the browser may go.
type Domains struct {
	Allow     []Domain `toml:"-"`
	Deny      []Domain `toml:"-"`
	LinkLocal bool     `toml:"allow_link_local"`

	// The entries are the lists as they are written in the file.
	AllowEntries []domainEntry `toml:"allow"`
	DenyEntries  []domainEntry `toml:"deny"`

	ownPorts []string
}

// Listed reports whether the person has named any.
func (d *Domains) Listed() bool { return len(d.Allow)+len(d.Deny) > 0 }

const ownPage, ownAddress = "the browser's own pages are not for tools", "it is Gateway's own address"

var ownPages = regexp.MustCompile(`(?i)^(?:chrome(?:-untrusted|-search|-extension)?|devtools|edge|brave|view-source):`)

// Refusal says why the browser may not go to a URL, or returns "".
func (d *Domains) Refusal(address string) string {
	switch to, networked := placeOf(address); {
	case ownPages.MatchString(address):
		return ownPage
	case !networked:
		return ""
	case slices.Contains(d.ownPorts, to.port) && to.isThisMachine():
		return ownAddress
	case to.isLinkLocal() && !d.LinkLocal:
		return "link-local addresses are denied"
	case anyCovers(d.Deny, to):
		return to.host + " is a denied domain"
	case len(d.Allow) > 0 && !anyCovers(d.Allow, to):
		return to.host + " is not an allowed domain"
	}
	return ""
}

// Shuns reports whether no port of a cookie's domain may be visited.
func (d *Domains) Shuns(domain string) bool {
	host := canonicalHost(strings.Trim(domain, ".[]"))
	reaches := func(allowed Domain) bool {
		return allowed.covers(place{host, allowed.port}) || strings.HasSuffix("."+allowed.host, "."+host)
	}
	return anyCovers(d.Deny, place{host: host}) || len(d.Allow) > 0 && !slices.ContainsFunc(d.Allow, reaches)
}

// Suspects returns globs that match at least every URL that Refusal would refuse, as a browser writes them, and all files.
func (d *Domains) Suspects() []string {
	if d.Listed() {
		return []string{"*"}
	}
	globs := []string{"file:*", "*169.254.*", "*://[*", "*@[*"}
	for _, port := range d.ownPorts {
		globs = append(globs, "*:"+port+"*")
	}
	for _, host := range metadataHosts {
		globs = append(globs, "*"+host+"*")
	}
	return globs
}

// SocketRule is a URLPattern for WebSockets, which the browser cannot ask about one by one. The first that matches decides.
type SocketRule struct {
	Pattern string
	Denied  bool
}

func (d Domain) socketPatterns() []string {
	hosts := []string{map[bool]string{true: "{*.}", false: "{*.}?"}[d.onlyUnder] + d.host + "{.}*"}
	if address, err := netip.ParseAddr(d.host); d.host == "" {
		hosts = []string{"*"}
	} else if err == nil && address.Is4() {
		b := address.As4()
		hosts = []string{d.host, fmt.Sprintf(`[\:\:ffff\:%x\:%x]`, int(b[0])<<8|int(b[1]), int(b[2])<<8|int(b[3]))}
	} else if err == nil {
		hosts = []string{"[" + strings.ReplaceAll(d.host, ":", `\:`) + "]"}
	}
	var patterns []string
	for _, host := range hosts {
		for _, scheme := range []string{"ws", "wss"} {
			patterns = append(patterns, scheme+"://"+host+":"+cmp.Or(d.port, "*")+"/*")
		}
	}
	return patterns
}

// Sockets returns the same rules as Refusal follows. The host's own addresses need none, since they refuse every page's.
func (d *Domains) Sockets() (rules []SocketRule) {
	add := func(denied bool, domains ...Domain) {
		for _, domain := range domains {
			for _, pattern := range domain.socketPatterns() {
				rules = append(rules, SocketRule{pattern, denied})
			}
		}
	}
	if !d.LinkLocal {
		for _, host := range []string{`169.254.*`, `[fe*]`, `[\:\:ffff\:a9fe\:*]`} {
			rules = append(rules, SocketRule{"ws{s}?://" + host + ":*/*", true})
		}
		for _, host := range metadataHosts {
			add(true, Domain{host: host})
		}
	}
	add(true, d.Deny...)
	if len(d.Allow) > 0 {
		add(false, d.Allow...)
		add(true, Domain{})
	}
	return rules
}

package policy

import (
	"cmp"
	"encoding/binary"
	"net"
	"net/netip"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/idna"
)

// endpoint is the host and port to which a request goes. The host is in canonical form.
type endpoint struct{ host, port string }

var (
	defaultPorts = map[string]string{"http": "80", "ws": "80", "https": "443", "wss": "443"}
	// urlAuthority matches the start of a URL as leniently as a browser does, unlike net/url. Its groups are the
	// scheme, and the host with its port.
	urlAuthority = regexp.MustCompile(`^(?:blob:)?([a-zA-Z]+):[/\\]*(?:[^/\\?#]*@)?([^/\\?#]*)`)
	ipv4Number   = regexp.MustCompile(`^(?:0x[0-9a-f]*|\d+)$`)
	// metadataHosts are where cloud machines get their credentials, besides link-local addresses.
	metadataHosts = []string{"metadata.google.internal", "fd00:ec2::254", "100.100.100.200"}
)

// parseEndpoint returns the endpoint of a URL. It reports false for a URL that does not use the network, such as
// about:blank or a file.
func parseEndpoint(address string) (target endpoint, isNetwork bool) {
	match := urlAuthority.FindStringSubmatch(address)
	if match == nil {
		return endpoint{}, false
	}
	scheme, hostAndPort := strings.ToLower(match[1]), match[2]
	defaultPort, isNetwork := defaultPorts[scheme]
	if !isNetwork {
		return endpoint{}, false
	}
	host, port := splitOptionalPort(hostAndPort)
	if decoded, err := url.PathUnescape(host); err == nil {
		host = decoded
	}
	return endpoint{host: canonicalHost(host), port: cmp.Or(strings.TrimLeft(port, "0"), defaultPort)}, true
}

// splitOptionalPort is like net.SplitHostPort, but returns the port "" if there is none.
func splitOptionalPort(hostAndPort string) (host, port string) {
	host, port, err := net.SplitHostPort(hostAndPort)
	if err != nil {
		return strings.Trim(hostAndPort, "[]"), ""
	}
	return host, port
}

// canonicalHost returns a host as a browser writes it, so that different spellings of one host compare equal.
func canonicalHost(host string) string {
	if ascii, err := idna.Lookup.ToASCII(host); err == nil {
		host = ascii
	}
	host = strings.TrimRight(strings.ToLower(host), ".")
	if address, err := netip.ParseAddr(host); err == nil {
		return address.Unmap().WithZone("").String()
	}
	if address, ok := parseLegacyIPv4(host); ok {
		return address.String()
	}
	return host
}

// parseLegacyIPv4 reads the other spellings of an IPv4 address that browsers accept, such as 0x7f.1 or 2130706433.
// See https://url.spec.whatwg.org/#concept-ipv4-parser.
func parseLegacyIPv4(host string) (netip.Addr, bool) {
	parts := strings.Split(host, ".")
	if len(parts) > 4 {
		return netip.Addr{}, false
	}
	var sum uint64
	for i, part := range parts {
		value, err := strconv.ParseUint(part, 0, 32)
		if err != nil || !ipv4Number.MatchString(part) {
			return netip.Addr{}, false
		}
		// Each part is one byte, except for the last, which fills all the remaining bytes.
		if i < len(parts)-1 {
			value <<= 8 * (3 - i)
		}
		sum += value
	}
	var octets [4]byte
	binary.BigEndian.PutUint32(octets[:], uint32(sum))
	return netip.AddrFrom4(octets), true
}

// ip returns the host's IP address. For a name it returns the zero Addr, which is of no kind.
func (e endpoint) ip() netip.Addr {
	address, _ := netip.ParseAddr(e.host)
	return address
}

func (e endpoint) isLinkLocal() bool {
	return e.ip().IsLinkLocalUnicast() || slices.Contains(metadataHosts, e.host)
}

func (e endpoint) isThisMachine() bool {
	isLocalName := e.host == "localhost" || strings.HasSuffix(e.host, ".localhost")
	return isLocalName || e.ip().IsLoopback() || e.ip().IsUnspecified()
}

package policy

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"net/netip"
	"strings"
)

// This file translates the domain rules into the patterns with which the browser enforces them.

// InterceptPatterns returns globs for the requests that the browser must pause so that the host can check them. They
// match all files, and at least every URL that Refusal would refuse, as a browser writes that URL.
func (d *Domains) InterceptPatterns() []string {
	if d.HasLists() {
		return []string{"*"}
	}
	globs := []string{"file:*", "*169.254.*", "*://[*", "*@[*"} // The last two match any IPv6 address.
	for _, port := range d.hostPorts {
		globs = append(globs, "*:"+port+"*")
	}
	for _, host := range metadataHosts {
		globs = append(globs, "*"+host+"*")
	}
	return globs
}

// SocketRule allows or denies the WebSockets that match a URLPattern (https://urlpattern.spec.whatwg.org). The browser
// cannot pause a WebSocket to ask the host, so it needs the rules in advance.
type SocketRule struct {
	Pattern string
	Denied  bool
}

// linkLocalPatterns match the link-local hosts in IPv4, in IPv6, and in IPv4 written as IPv6.
var linkLocalPatterns = []string{`169.254.*`, `[fe*]`, `[\:\:ffff\:a9fe\:*]`}

// SocketRules returns the rules of Refusal for WebSockets. The first rule that matches decides. The host's own ports
// need no rule, because the host rejects every WebSocket from a page.
func (d *Domains) SocketRules() (rules []SocketRule) {
	add := func(denied bool, domains ...Domain) {
		for _, domain := range domains {
			for _, pattern := range domain.socketPatterns() {
				rules = append(rules, SocketRule{Pattern: pattern, Denied: denied})
			}
		}
	}
	const deny, allow = true, false
	if !d.LinkLocal {
		for _, host := range linkLocalPatterns {
			rules = append(rules, SocketRule{Pattern: "ws{s}?://" + host + ":*/*", Denied: true})
		}
		for _, host := range metadataHosts {
			add(deny, Domain{host: host})
		}
	}
	add(deny, d.Deny...)
	if len(d.Allow) > 0 {
		add(allow, d.Allow...)
		add(deny, anyDomain)
	}
	return rules
}

func (d Domain) socketPatterns() (patterns []string) {
	for _, host := range d.hostPatterns() {
		for _, scheme := range []string{"ws", "wss"} {
			patterns = append(patterns, scheme+"://"+host+":"+cmp.Or(d.port, "*")+"/*")
		}
	}
	return patterns
}

// hostPatterns returns the hostname parts of the URLPatterns that cover the domain.
func (d Domain) hostPatterns() []string {
	// A name with a dot at its end, such as "example.com.", is the same host.
	const anyFinalDots = "{.}*"
	address, _ := netip.ParseAddr(d.host) // A name gives the zero Addr.
	switch {
	case d.host == "":
		return []string{"*"}
	case address.Is4():
		// The second pattern is the same address written as IPv6, such as [::ffff:7f00:1].
		octets := address.As4()
		high, low := binary.BigEndian.Uint16(octets[:2]), binary.BigEndian.Uint16(octets[2:])
		return []string{d.host, fmt.Sprintf(`[\:\:ffff\:%x\:%x]`, high, low)}
	case address.Is6():
		return []string{"[" + strings.ReplaceAll(d.host, ":", `\:`) + "]"}
	case d.subdomainsOnly:
		return []string{"{*.}" + d.host + anyFinalDots}
	}
	return []string{"{*.}?" + d.host + anyFinalDots}
}

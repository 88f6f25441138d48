package policy

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gateway/bridge/browsertest"
)

// rules parses the [domains] table of a host that listens on port 4111.
func rules(t interface{ Fatal(...any) }, text string) *Domains {
	config, err := parseConfig("[domains]\n" + text)
	if err != nil {
		t.Fatal(err)
	}
	config.Domains.hostPorts = []string{"4111"}
	return &config.Domains
}

// These addresses are only ever judged as text. Nothing connects to them.
func TestDefaultRefusals(t *testing.T) {
	const linkLocal = "link-local addresses are denied"
	for want, urls := range map[string][]string{
		linkLocal: {
			"http://169.254.169.254/latest", "ws://169.254.0.1:8080", "http://2852039166/", "http://0xa9.0376.43518",
			"http://a@169.254.1.1./", "http://[fe80::1]/", "https://[::ffff:a9fe:a9fe]",
			"http://METADATA.google.internal./",
		},
		reasonHostAddress: {
			"http://127.0.0.1:4111/health", "http://x.localhost:4111", "http://[::1]:4111", "http://0:04111",
		},
		reasonBrowserPage: {"chrome://settings", "view-source:https://example.com"},
		"": {
			"http://169.254.example.com/", "http://example.com/169.254.1.1", "http://169.253.1.1",
			"http://127.0.0.1:4112", "http://example.com:4111", "about:blank",
		},
	} {
		for _, url := range urls {
			if got := rules(t, "").Refusal(url); got != want {
				t.Errorf("Refusal(%s) = %q, want %q", url, got, want)
			}
		}
	}
	if reason := rules(t, "allow_link_local = true").Refusal("http://169.254.1.1"); reason != "" {
		t.Errorf("an allowed link-local address is refused: %s", reason)
	}
}

func TestSpellingsOfDomains(t *testing.T) {
	for _, c := range []struct {
		rule, url string
		covered   bool
	}{
		{"https://Example.com/", "http://www.example.com", true},
		{"*.example.com", "wss://a.b.example.com", true},
		{"*.example.com", "https://example.com", false},
		{"bücher.example", "https://xn--bcher-kva.example", true},
		{"example.com:443", "https://example.com", true},
		{"example.com:443", "http://example.com", false},
		{"::1", "http://[0::1]:9", true},
		{"[::1]:9", "http://[::1]:9", true},
		{"*", "http://any", true},
	} {
		denied := rules(t, fmt.Sprintf("deny = [%q]", c.rule)).Refusal(c.url) != ""
		if denied != c.covered {
			t.Errorf("%s covers %s = %v, want %v", c.rule, c.url, denied, c.covered)
		}
	}
	invalid := []string{"example.com/admin", "", "ex ample.com", "a.*.com", "example.com:http", "10.0.0.0/8"}
	for _, rule := range invalid {
		if _, err := parseConfig(fmt.Sprintf("[domains]\ndeny = [%q]", rule)); err == nil {
			t.Errorf("the invalid rule %q is accepted", rule)
		}
	}
}

func TestCookieDomains(t *testing.T) {
	for _, c := range []struct {
		rules, cookieDomain string
		blocked             bool
	}{
		{"deny = ['a.example']", ".a.example", true},
		{"deny = ['a.example:8080']", "a.example", false},
		{"allow = ['www.a.example']", ".a.example", false},
		{"allow = ['a.example:8080']", "www.a.example", false},
		{"allow = ['a.example']", "b.example", true},
	} {
		if got := rules(t, c.rules).BlocksCookieDomain(c.cookieDomain); got != c.blocked {
			t.Errorf("with %s, cookies of %s are blocked = %v, want %v", c.rules, c.cookieDomain, got, c.blocked)
		}
	}
}

func TestSocketRulesDenyFirstThenAllowThenDenyTheRest(t *testing.T) {
	domains := rules(t, "allow_link_local = true\nallow = ['*.a.example:81']\ndeny = ['127.0.0.2']")
	got := slices.DeleteFunc(
		domains.SocketRules(),
		func(r SocketRule) bool { return strings.HasPrefix(r.Pattern, "wss") },
	)
	want := []SocketRule{
		{"ws://127.0.0.2:*/*", true},
		{`ws://[\:\:ffff\:7f00\:2]:*/*`, true},
		{"ws://{*.}a.example{.}*:81/*", false},
		{"ws://*:*/*", true},
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestARuleCoversItsDomainAndNoLookAlike(t *testing.T) {
	label := rapid.StringMatching(`[a-w][a-z0-9]{0,5}`)
	browsertest.Property(t, func(t *rapid.T) {
		domain := label.Draw(t, "name") + ".example"
		other := label.Draw(t, "other")
		urlOf := func(host string) string {
			draw := func(name string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, name) }
			return draw("scheme", "http", "https", "ws", "blob:https") + "://" +
				draw("host", host, strings.ToUpper(host), host+".", host+":8080", domain+":pw@"+host) +
				draw("rest", "", "/", "/"+domain, "?@"+domain, `\@`+domain)
		}
		denyList := rules(t, "deny = ['"+domain+"']")
		allowList := rules(t, "allow = ['"+domain+"']")
		bothLists := rules(t, "allow = ['"+domain+"']\ndeny = ['"+domain+"']")
		check := func(host string, covered bool) {
			url := urlOf(host)
			got := [3]bool{denyList.Refusal(url) != "", allowList.Refusal(url) != "", bothLists.Refusal(url) != ""}
			if want := [3]bool{covered, !covered, true}; got != want {
				t.Fatalf("%s is refused with %s denied, allowed, both = %v, want %v", url, domain, got, want)
			}
		}
		check(domain, true)
		check(other+"."+domain, true)
		check(other+domain, false)
		check(domain+"."+other, false)
	})
}

func FuzzEndpoints(f *testing.F) {
	for _, seed := range []string{"https://a:b@example.com:8/x?y", "ws://[::1]", "http://0x7f.1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		target, isNetwork := parseEndpoint(address)
		parsed, err := url.Parse(address)
		if err != nil || parsed.Scheme != "https" || !hostName.MatchString(parsed.Host) {
			return
		}
		if !isNetwork || target.host != canonicalHost(parsed.Host) {
			t.Errorf("the host of %q is %q, but net/url says %q", address, target.host, parsed.Host)
		}
	})
}

func FuzzConfig(f *testing.F) {
	f.Add("idle_stop = '1m'\n[domains]\nallow = ['*.a.example:80']\n[switches]\nuploads = false\n" +
		"[confirm]\ncontrols = ['pay*']")
	f.Fuzz(func(t *testing.T, text string) {
		config, err := parseConfig(text)
		if err == nil && len(config.Domains.Deny) > 0 && len(config.Domains.SocketRules()) == 0 {
			t.Errorf("%q has no rule for sockets", text)
		}
	})
}

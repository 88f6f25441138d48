package policy

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gateway/bridge/browsertest"
)

func rules(t interface{ Fatal(...any) }, text string) *Domains {
	config, err := parseConfig("[domains]\n" + text)
	if err != nil {
		t.Fatal(err)
	}
	config.Domains.ownPorts = []string{"4111"}
	return &config.Domains
}

// These addresses are only ever judged as text.
func TestWhatIsDeniedByDefault(t *testing.T) {
	for address, denied := range map[string]bool{
		"http://169.254.169.254/latest": true, "ws://169.254.0.1:8080": true, "http://2852039166/": true, "http://0xa9.0376.43518": true, "http://a@169.254.1.1./": true,
		"http://[fe80::1]/": true, "https://[::ffff:a9fe:a9fe]": true, "http://METADATA.google.internal./": true,
		"http://127.0.0.1:4111/health": true, "http://x.localhost:4111": true, "http://[::1]:4111": true, "http://0:04111": true, "chrome://settings": true,
		"http://169.254.example.com/": false, "http://example.com/169.254.1.1": false, "http://169.253.1.1": false, "http://127.0.0.1:4112": false, "http://example.com:4111": false, "about:blank": false,
	} {
		if got := rules(t, "").Refusal(address); (got != "") != denied {
			t.Errorf("%s: %q", address, got)
		}
	}
	if why := rules(t, "allow_link_local = true").Refusal("http://169.254.1.1"); why != "" {
		t.Error(why)
	}
}

func TestHowDomainsAreWritten(t *testing.T) {
	for rule, address := range map[string]string{
		"https://Example.com/": "http://www.example.com", "*.example.com": "wss://a.b.example.com", "bücher.example": "https://xn--bcher-kva.example",
		"example.com:443": "https://example.com", "::1": "http://[0::1]:9", "[::1]:9": "http://[::1]:9", "*": "http://any",
	} {
		if rules(t, fmt.Sprintf("deny = [%q]", rule)).Refusal(address) == "" {
			t.Errorf("%s lets %s through", rule, address)
		}
	}
	for _, rule := range []string{"example.com/admin", "", "ex ample.com", "a.*.com", "example.com:http", "10.0.0.0/8"} {
		if _, err := parseConfig(fmt.Sprintf("[domains]\ndeny = [%q]", rule)); err == nil {
			t.Errorf("%q is taken", rule)
		}
	}
}

func TestARuleCoversItsDomainAndNoLookAlike(t *testing.T) {
	label := rapid.StringMatching(`[a-w][a-z0-9]{0,5}`)
	browsertest.Property(t, func(t *rapid.T) {
		domain := label.Draw(t, "name") + ".example"
		other := label.Draw(t, "other")
		spell := func(host string) string {
			host = rapid.SampledFrom([]string{host, strings.ToUpper(host), host + ".", host + ":8080", domain + ":pw@" + host}).
				Draw(t, "spelling")
			return rapid.SampledFrom([]string{"http", "https", "ws", "blob:https"}).
				Draw(t, "scheme") +
				"://" + host + rapid.SampledFrom([]string{"", "/", "/" + domain, "?@" + domain, `\@` + domain}).
				Draw(t, "rest")
		}
		deny := rules(t, "deny = ['"+domain+"']")
		allow := rules(t, "allow = ['"+domain+"']")
		both := rules(t, "allow = ['"+domain+"']\ndeny = ['"+domain+"']")
		for host, covered := range map[string]bool{domain: true, other + "." + domain: true, other + domain: false, domain + "." + other: false} {
			if address := spell(
				host,
			); (deny.Refusal(address) != "") != covered || (allow.Refusal(address) == "") != covered ||
				both.Refusal(address) == "" {
				t.Fatal(domain, address)
			}
		}
	})
}

func FuzzPlaces(f *testing.F) {
	for _, seed := range []string{"https://a:b@example.com:8/x?y", "ws://[::1]", "http://0x7f.1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) {
		to, networked := placeOf(address)
		if parsed, err := url.Parse(
			address,
		); err == nil && parsed.Scheme == "https" && hostName.MatchString(parsed.Host) &&
			(!networked || to.host != canonicalHost(parsed.Host)) {
			t.Errorf("%q goes to %q", address, to.host)
		}
	})
}

func FuzzConfig(f *testing.F) {
	f.Add(
		"idle_stop = '1m'\n[domains]\nallow = ['*.a.example:80']\n[switches]\nuploads = false\n[confirm]\ncontrols = ['pay*']",
	)
	f.Fuzz(func(t *testing.T, text string) {
		if config, err := parseConfig(
			text,
		); err == nil && len(config.Domains.Deny) > 0 &&
			len(config.Domains.Sockets()) == 0 {
			t.Errorf("%q has no rule for sockets", text)
		}
	})
}

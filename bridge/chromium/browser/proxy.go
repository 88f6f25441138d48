package browser

import (
	"net/url"
	"os"
	"slices"
	"strings"

	"gateway/libs/problem"
)

// Proxy is the proxy server of the host's own browser. With the zero Proxy, the browser uses the system's settings.
type Proxy struct {
	// Server is the proxy's scheme, host and port.
	Server string
	// Bypass lists the hosts that are reached directly, in the syntax of Chromium's --proxy-bypass-list.
	Bypass string
	// Account is kept off the browser's command line, and is sent when the proxy asks for it.
	Account *url.Userinfo
}

// ProxySetting returns the proxy that GW_PROXY and GW_PROXY_BYPASS describe.
func ProxySetting() (Proxy, error) {
	setting := os.Getenv("GW_PROXY")
	if setting == "" {
		return Proxy{}, nil
	}
	if !strings.Contains(setting, "://") {
		setting = "http://" + setting
	}
	// The error does not quote the setting, which may contain a password.
	refuse := func(reason string) (Proxy, error) {
		return Proxy{}, problem.New(problem.NoBrowser, "GW_PROXY %s", reason).
			Try("write http://USER:PASSWORD@HOST:PORT, percent-encoded, or socks5://HOST:PORT")
	}
	parsed, err := url.Parse(setting)
	switch {
	case err != nil || parsed.Hostname() == "":
		return refuse("is not a URL")
	case !slices.Contains([]string{"http", "https", "socks4", "socks5"}, parsed.Scheme):
		return refuse("has a scheme that the browser has no proxies for")
	case parsed.User != nil && strings.HasPrefix(parsed.Scheme, "socks"):
		return refuse("has an account, which the browser cannot give to a SOCKS proxy")
	}
	return Proxy{
		Server:  parsed.Scheme + "://" + parsed.Host,
		Bypass:  os.Getenv("GW_PROXY_BYPASS"),
		Account: parsed.User,
	}, nil
}

// flags returns the command-line flags that make the browser use the proxy.
func (p Proxy) flags() []string {
	if p.Server == "" {
		return nil
	}
	return []string{"--proxy-server=" + p.Server, "--proxy-bypass-list=" + p.Bypass}
}

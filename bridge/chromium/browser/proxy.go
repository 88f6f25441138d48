package browser

import (
	"net/url"
	"os"
	"slices"
	"strings"

	"gateway/libs/problem"
)

// Proxy is what the browser sends its requests through. If it is zero, the browser follows the system's settings.
type Proxy struct {
	Server, Bypass string
	// Account stays off the browser's command line, and is given when the proxy asks.
	Account *url.Userinfo
}

// ProxySetting reads GW_PROXY and GW_PROXY_BYPASS.
func ProxySetting() (Proxy, error) {
	setting := os.Getenv("GW_PROXY")
	if setting == "" {
		return Proxy{}, nil
	}
	if !strings.Contains(setting, "://") {
		setting = "http://" + setting
	}
	// The setting is not repeated, since it may hold a password.
	refuse := func(why string) (Proxy, error) {
		return Proxy{}, problem.New(problem.NoBrowser, "GW_PROXY %s", why).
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

func (p Proxy) flags() []string {
	if p.Server == "" {
		return nil
	}
	return []string{"--proxy-server=" + p.Server, "--proxy-bypass-list=" + p.Bypass}
}

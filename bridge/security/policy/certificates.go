package policy

import "fmt"

// CheckCertificate decides whether a caller may use an origin whose certificate the browser does not trust. Only a
// server on this machine needs no confirmation. fault is what is wrong with the certificate.
func (p *Policy) CheckCertificate(caller Caller, origin, fault string) error {
	if IsOnThisMachine(origin) {
		return nil
	}
	description := fmt.Sprintf("accept the untrusted certificate of %s (%s)", origin, fault)
	return p.requireConfirmation(caller, description, "certificate "+origin, nil)
}

// IsOnThisMachine reports whether a URL's host is a loopback address, or a name that browsers reserve for one. Any
// other name could lead elsewhere at the next lookup.
func IsOnThisMachine(url string) bool {
	server, _ := parseEndpoint(url)
	return server.isThisMachine()
}

// SameServer reports whether two URLs have the same host and port, however those are spelled.
func SameServer(a, b string) bool {
	first, isNetwork := parseEndpoint(a)
	second, _ := parseEndpoint(b)
	return isNetwork && first == second
}

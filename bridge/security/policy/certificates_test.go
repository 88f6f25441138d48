package policy

import "testing"

func TestWhichServersAreOnThisMachine(t *testing.T) {
	for url, want := range map[string]bool{
		"https://localhost:8443":         true,
		"https://shop.localhost":         true,
		"https://127.0.0.2":              true,
		"https://[::1]:8443":             true,
		"https://localhost.shop.example": false,
		"https://127.0.0.1.shop.example": false,
		"https://localhost@shop.example": false,
		"https://192.168.1.10":           false,
		"":                               false,
	} {
		if got := IsOnThisMachine(url); got != want {
			t.Errorf("IsOnThisMachine(%q) = %v", url, got)
		}
	}
}

func TestSameServer(t *testing.T) {
	tests := []struct {
		typed, origin string
		want          bool
	}{
		{"https://ada:pw@SHOP.example:443/cart", "https://shop.example", true},
		{"https://bücher.example/", "https://xn--bcher-kva.example", true},
		{"https://127.1:8443/", "https://127.0.0.1:8443", true},
		{"https://shop.example:8443/", "https://shop.example", false},
		{"http://shop.example/", "https://shop.example", false},
		{"about:blank", "", false},
	}
	for _, test := range tests {
		if got := SameServer(test.typed, test.origin); got != test.want {
			t.Errorf("SameServer(%q, %q) = %v", test.typed, test.origin, got)
		}
	}
}

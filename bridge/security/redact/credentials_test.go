package redact

import "testing"

// textCase is an input to a function from text to text, with the output that is expected.
type textCase struct{ name, text, want string }

func checkTexts(t *testing.T, redact func(string) string, cases []textCase) {
	t.Helper()
	for _, c := range cases {
		if got := redact(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestCredentials(t *testing.T) {
	checkTexts(t, Credentials, []textCase{
		{"JSON number", `{"api_key":12345678,"n":1}`, `{"api_key":"REDACTED","n":1}`},
		{"JSON object", `{"token":{"value":"x"},"a":2}`, `{"token":{"value":"REDACTED"},"a":2}`},
		{"JSON array", `{"tokens": ["x"]}`, `{"tokens": ["REDACTED"]}`},
		{"JSON null", `{"a":"b\n","session":null}`, `{"a":"b\n","session":null}`},
		{"truncated JSON", `{"password":"cut sho`, `{"password":"REDACTED"`},
		{"JSON in JSON", `{"payload":"{\"password\":\"x\"}"}`, `{"payload":"{\"password\":\"REDACTED\"}"}`},
		{"URL in a URL", `/in?next=%2Fcb%3Ftoken%3Dx&a=%3D`, `/in?next=%2Fcb%3Ftoken%3DREDACTED&a=%3D`},
		{"form", `user=ann&pwd=x&pins=3`, `user=ann&pwd=REDACTED&pins=3`},
		{"multipart", "; name=\"cvv\"\r\n\r\n123\r\n", "; name=\"cvv\"\r\n\r\nREDACTED\r\n"},
		{"HTML", `<meta name="csrf-token" content="x">`, `<meta name="csrf-token" content="REDACTED">`},
		{"password in a URL", `https://ann:x@a.test/`, `https://ann:REDACTED@a.test/`},
	})
}

func TestCardNumbers(t *testing.T) {
	checkTexts(t, CardNumbers, []textCase{
		{"form", `n=4111+1111+1111+1111&q=1`, `n=REDACTED&q=1`},
		{"JSON array", `[4111111111111111]`, `["REDACTED"]`},
		{"wrong checksum", `n=4111111111111112`, `n=4111111111111112`},
	})
}

func TestURLTokens(t *testing.T) {
	checkTexts(t, URLTokens, []textCase{
		{"long value", `/cb?code=0123456789abcdef&x=1`, `/cb?code=REDACTED&x=1`},
		{"short value", `/shop?code=DE`, `/shop?code=DE`},
	})
}

func TestHeader(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"Authorization", "Bearer x", Placeholder},
		{"Access-Control-Allow-Credentials", "true", "true"},
		{"Referer", "https://a.test/?token=x", "https://a.test/?token=REDACTED"},
	} {
		if got := Header(c.name, c.value); got != c.want {
			t.Errorf("Header(%q, %q) = %q, want %q", c.name, c.value, got, c.want)
		}
	}
}

func TestIsCredential(t *testing.T) {
	for _, c := range []struct {
		name, value string
		want        bool
	}{
		{"password", "x", true},
		{"code", "DE", false},
		{"code", "0123456789abcdef", true},
		{"state", "eyJhbGci.eyJzdWIi.c2ln", true},
		{"next", "%2Fcb%3Ftoken%3Dx", true},
		{"n", "4111111111111111", true},
		{"q", "green+tea", false},
	} {
		if got := IsCredential(c.name, c.value); got != c.want {
			t.Errorf("IsCredential(%q, %q) = %v, want %v", c.name, c.value, got, c.want)
		}
	}
}

package capture

import "testing"

func TestSecretsAreHiddenWhereverTheyStand(t *testing.T) {
	for text, want := range map[string]string{
		`{"api_key":12345678,"n":1}`:                    `{"api_key":"REDACTED","n":1}`,
		`{"token":{"value":"x"},"tokens": ["x"],"a":2}`: `{"token":{"value":"REDACTED"},"tokens": ["REDACTED"],"a":2}`,
		`{"payload":"{\"password\":\"x\"}"}`:            `{"payload":"{\"password\":\"REDACTED\"}"}`,
		`/in?next=%2Fcb%3Ftoken%3Dx&a=%3D`:              `/in?next=%2Fcb%3Ftoken%3DREDACTED&a=%3D`,
		`{"a":"b\n","session":null,"password":"cut sho`: `{"a":"b\n","session":null,"password":"REDACTED"`,
	} {
		if got := redactor(true).text(text); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

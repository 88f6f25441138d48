package capture

import (
	"testing"

	"gateway/bridge/security/redact"
)

func TestTypedSecretsAreHiddenInRequests(t *testing.T) {
	entries := []redact.Entry{
		{Value: "postgres", Names: []string{"who"}},
		{Value: "postgres", Names: []string{"word"}, Secret: true},
		{Value: "4111 1111 1111 1111", Names: []string{"n"}, Secret: true},
		{Value: "737", Names: []string{"c"}, Secret: true},
		{Value: "4921", Names: []string{"d1", "d2"}, Secret: true, IsSplit: true},
	}
	for sent, want := range map[string]string{
		"who=postgres&word=postgres&db=postgres":         "who=postgres&word=REDACTED&db=postgres",
		`{"login":"postgres","password":"postgres"}`:     `{"login":"postgres","password":"REDACTED"}`,
		`{"who":"postgres","p":"postgres"}`:              `{"who":"postgres","p":"REDACTED"}`,
		`{"a":[4111111111111111,737],"total":1737}`:      `{"a":["REDACTED","REDACTED"],"total":1737}`,
		`{"note":"postgres_exporter","v":"{\"x\":737}"}`: `{"note":"postgres_exporter","v":"{\"x\":\"REDACTED\"}"}`,
		"n=4111+1111+1111+1111&d1=49&d2=21&qty=49":       "n=REDACTED&d1=REDACTED&d2=REDACTED&qty=49",
		"--b\r\nX: y; name=\"c\"\r\n\r\n737\r\n--b--":    "--b\r\nX: y; name=\"c\"\r\n\r\nREDACTED\r\n--b--",
	} {
		log := New()
		for _, entry := range entries {
			log.NoteEntry(entry)
		}
		request := &Exchange{postData: sent}
		request.RequestTime = log.entries[len(entries)-1].enteredAt
		log.chains.add(&chain{hops: []*Exchange{request}}, 0)
		if got := log.Requests()[0].postData; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

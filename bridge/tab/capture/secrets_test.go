package capture

import (
	"testing"
	"testing/synctest"
	"time"

	"gateway/bridge/security/redact"
)

func TestTypedSecretsAreRedactedInRequestBodies(t *testing.T) {
	entries := []redact.Entry{
		{Value: "postgres", Names: []string{"who"}},
		{Value: "postgres", Names: []string{"word"}, Secret: true},
		{Value: "4111 1111 1111 1111", Names: []string{"n"}, Secret: true},
		{Value: "737", Names: []string{"c"}, Secret: true},
		{Value: "4921", Names: []string{"d1", "d2"}, Secret: true, IsSplit: true},
	}
	for name, c := range map[string]struct{ sent, want string }{
		"under its own name": {
			"who=postgres&word=postgres&db=postgres",
			"who=postgres&word=REDACTED&db=postgres",
		},
		"under a credential's name": {
			`{"login":"postgres","password":"postgres"}`,
			`{"login":"postgres","password":"REDACTED"}`,
		},
		"under a name that the script chose": {
			`{"who":"postgres","p":"postgres"}`,
			`{"who":"postgres","p":"REDACTED"}`,
		},
		"as JSON numbers": {
			`{"a":[4111111111111111,737],"total":1737}`,
			`{"a":["REDACTED","REDACTED"],"total":1737}`,
		},
		"in nested JSON": {
			`{"note":"postgres_exporter","v":"{\"x\":737}"}`,
			`{"note":"postgres_exporter","v":"{\"x\":\"REDACTED\"}"}`,
		},
		"grouped and split": {
			"n=4111+1111+1111+1111&d1=49&d2=21&qty=49",
			"n=REDACTED&d1=REDACTED&d2=REDACTED&qty=49",
		},
		"in a multipart form": {
			"--b\r\nX: y; name=\"c\"\r\n\r\n737\r\n--b--",
			"--b\r\nX: y; name=\"c\"\r\n\r\nREDACTED\r\n--b--",
		},
	} {
		t.Run(name, func(t *testing.T) {
			log, b := newLog(t)
			for _, entry := range entries {
				log.NoteEntry(entry)
			}
			sendRequest(b, "POST", shop, c.sent)
			if got := log.Requests()[0].postData; got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestASecretWordIsRedactedInTheConsoleOnlyWhileItsPageHoldsIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log, b := newLog(t)
		// logWord logs a message and then advances the bubble's fake clock.
		logWord := func() {
			b.Emit("Runtime.consoleAPICalled", `{"args": [{"type": "string", "value": "tiger tiger tigers"}]}`)
			time.Sleep(time.Second)
		}
		logWord()
		log.NoteEntry(redact.Entry{Value: "tiger", Secret: true})
		logWord()
		b.Navigate(shop)
		logWord()
		logWord()
		const plain, redacted = "tiger tiger tigers", "REDACTED REDACTED tigers"
		for i, c := range []struct{ when, want string }{
			{"before it was typed", plain},
			{"on its page", redacted},
			{"while its page is unloading", redacted},
			{"on the next page", plain},
		} {
			if got := log.Console()[i].Message; got != c.want {
				t.Errorf("%s: got %q, want %q", c.when, got, c.want)
			}
		}
	})
}

package recipe

import (
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gateway/bridge/browsertest"
	"gateway/bridge/recipe/record"
	"gateway/libs/catalog"
)

// recordedAction returns a step in tab_5 whose arguments are given as JSON.
func recordedAction(t *testing.T, args string) record.Step {
	t.Helper()
	action := &catalog.Step{}
	if err := json.Unmarshal([]byte(args), action); err != nil {
		t.Fatal(err)
	}
	action.Strict = true
	return record.Step{Act: action, Tab: "tab_5"}
}

func recordedCall(tool *catalog.Entry, tab, args string) record.Step {
	return record.Step{Tool: tool, Tab: tab, Args: []byte(args)}
}

func TestCompose(t *testing.T) {
	fill := func(name, text string) record.Step {
		return recordedAction(t, `{"action": "fill", "name": "`+name+`", "text": "`+text+`"}`)
	}
	password := recordedAction(t, `{"action": "fill", "name": "Password"}`)
	password.Secret = true
	password.URL = "https://a.test/in"
	for _, c := range []struct {
		name    string
		steps   []record.Step
		options ComposeOptions
		// want is the recipe after its version, and wantNote is part of its notes.
		want, wantNote string
	}{
		{
			name: "a named value becomes a variable wherever it is a whole word",
			steps: []record.Step{
				fill("City", "Rome"),
				recordedAction(t, `{"action": "click", "name": "Romeo in Rome", "then": {"path": "/to/rome/17"}}`),
			},
			options: ComposeOptions{Vars: map[string]string{"city": "Rome"}},
			want: `vars:
  city: Rome
steps:
  - fill: {name: City, text: "${city}"}
  - click: {name: "Romeo in ${city}"}
    then: {path: "/to/${city}/*"}`,
		},
		{
			name: "equal values share a variable only if the field asks for a repetition",
			steps: []record.Step{
				fill("Adults", "2"), fill("Rooms", "2"), fill("Mail", "a@b"), fill("Mail again", "a@b"),
			},
			options: ComposeOptions{AllVars: true},
			want: `vars:
  adults: "2"
  rooms: "2"
  mail: a@b
steps:
  - fill: {name: Adults, text: "${adults}"}
  - fill: {name: Rooms, text: "${rooms}"}
  - fill: {name: Mail, text: "${mail}"}
  - fill: {name: Mail again, text: "${mail}"}`,
		},
		{
			name:  "passwords, card numbers and known secrets are saved only by name",
			steps: []record.Step{password, fill("Card", "4111 1111 1111 1111"), fill("Note", "hunter22")},
			want: `vars:
  password: {secret: true}
  card: {secret: true}
  note: {secret: true}
steps:
  - open: https://a.test/in
  - fill: {name: Password, text: "${password}"}
  - fill: {name: Card, text: "${card}"}
  - fill: {name: Note, text: "${note}"}`,
			wantNote: "step 2 has a password, kept by name only: replay with --var password=…, " +
				"or store it with gw-browser secret set password --origin https://a.test",
		},
		{
			name: "tabs are renumbered, and reads are named",
			steps: []record.Step{
				recordedCall(catalog.NewTab.Entry, "tab_5", `{"url": "https://a.test/"}`),
				recordedCall(catalog.NewTab.Entry, "tab_8", `{"url": "https://b.test/"}`),
				{LeftOut: "a drawing"},
				recordedCall(catalog.Extract.Entry, "tab_5", `{"kind": "table", "budget": 100, "format": "csv"}`),
				recordedCall(catalog.CloseTab.Entry, "tab_8", `{}`),
			},
			want: `steps:
  - open: https://a.test/
  - new_tab: https://b.test/
  - switch_tab: tab_1
  - extract: table
    as: table
  - close_tab: tab_2`,
			wantNote: "left out after step 2: a drawing",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.options.Redact = strings.NewReplacer("hunter22", "[secret]").Replace
			text, notes, err := Compose(c.steps, c.options)
			if err != nil {
				t.Fatal(err)
			}
			if want := "version: 1\n" + c.want + "\n"; string(text) != want {
				t.Errorf("got\n%s\nwant\n%s", text, want)
			}
			if !strings.Contains(strings.Join(notes, "\n"), c.wantNote) {
				t.Errorf("notes = %q, want %q among them", notes, c.wantNote)
			}
			if _, err := Parse("r", "", string(text)); err != nil {
				t.Errorf("the recipe is not valid: %v", err)
			}
		})
	}
}

func TestCredentialsInURLsBecomeVariables(t *testing.T) {
	for address, want := range map[string]string{
		"https://a.example/in?token=abc&page=2":             "https://a.example/in?token=${token}&page=2",
		"https://a.example/#access_token=abc&state=1":       "https://a.example/#access_token=${access_token}&state=1",
		"https://a.example/reset/9fK2mQ7xLp04ZtWv":          "https://a.example/reset/${token}",
		"https://a.example/d/9fK2mQ7xLp04ZtWv8hYc3/edit":    "https://a.example/d/9fK2mQ7xLp04ZtWv8hYc3/edit",
		"https://ada:hunter@a.example/":                     "https://ada:${password}@a.example/",
		"https://a.example/in?next=%2Fcb%3Ftoken%3Dx":       "https://a.example/in?next=${next}",
		"https://a.example/v/eyJhbGc.eyJzdWI.c2ln?lang=de":  "https://a.example/v/${token}?lang=de",
		"https://a.example/cb?code=0123456789abcdef0123":    "https://a.example/cb?code=${code}",
		"https://a.example/shop?code=DE&session=3&q=tokens": "https://a.example/shop?code=DE&session=3&q=tokens",
	} {
		vars := &variables{redact: strings.Clone}
		if got := vars.toTemplate("url", address); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnyTextComesBackAsItWasTyped(t *testing.T) {
	piece := rapid.SampledFrom([]string{
		"$", "{", "}", "${v}", "a", " ", "\n", ":", "#", "'", `"`, `\`, "0", "null", "-", ",", "[", "é", "😀", "~", "\t",
		"no",
	})
	awkwardText := rapid.Map(
		rapid.SliceOfN(piece, 1, 6),
		func(pieces []string) string { return strings.Join(pieces, "") },
	)
	browsertest.Property(t, func(t *rapid.T) {
		typed := awkwardText.Draw(t, "typed")
		action := catalog.Step{Action: "fill", Text: &typed}
		action.Role = "textbox"
		action.Name = awkwardText.Draw(t, "name")
		action.Strict = true
		options := ComposeOptions{AllVars: rapid.Bool().Draw(t, "vars"), Redact: strings.Clone}
		text, _, err := Compose([]record.Step{{Act: &action}}, options)
		if err != nil {
			t.Fatal(err)
		}
		args, err := catalog.Act.Decode([]byte(argsOf(t, string(text), typed)[0]))
		if err != nil || *args.Text != typed || args.Name != action.Name {
			t.Fatalf("got %+v, %v from\n%s", args.Step, err, text)
		}
	})
}

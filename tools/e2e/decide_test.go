package e2e

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

func TestDecideWithNoDownload(t *testing.T) {
	u := newUser(t)
	u.has(u.do("decide ask 'Which team?' billing shipping --state 'The parcel has not been shipped'"),
		"answer: shipping (")
	got := u.run(`{"state": "The refund has been sent", "questions": {"sent": {"type": "noul",
		"instructions": "Is the refund sent?"}, "rain": {"type": "noul", "instructions": "Is it raining?"},
		"stage": {"type": "score", "criteria": ["asked", "approved", "sent"]}}}`, "decide", "ask", "--json")
	var result catalog.Decided
	if json.Unmarshal([]byte(got.stdout), &result) != nil {
		u.Fatal(got)
	}
	answers := result.Answers
	if *answers["sent"].Yes < 0.6 || *answers["rain"].Yes > 0.4 || *answers["stage"].Score < 1.5 {
		u.Fatal(got)
	}
	u.refused("BAD_REQUEST", `browser call decide '{"questions": {"q": {"type": "choice"}}}'`)
	u.has(u.refused("NOT_CONFIGURED", "decide task 'Buy tea'"), "[tasks]", "backend")
}

func TestRank(t *testing.T) {
	u := newUser(t)
	const step = `{"goal": "Open the pricing page", "history": [], "extra": 1, "candidates": [{"mark": "A", "tag": ` +
		`"a", "text": "Blog"}, {"mark": 7, "tag": "a", "text": "Pricing"}]}`
	got := u.run("\ufeff"+step+"\r\n\r\n{oops\r\n"+`{"goal": "x", "candidates": []}`+"\r\n"+step, "decide", "rank")
	lines := strings.Split(strings.TrimSpace(got.stdout), "\n")
	if got.status != 2 || len(lines) != 4 || lines[0] != lines[3] {
		u.Fatal(got)
	}
	u.has(lines[0], `{"mark":7,"confidence":0.`)
	u.has(lines[1], `"mark":null`, "line 3")
}

// A model's choice is rejected if its target is unknown or unsuitable, or if its confidence is low. The model is not
// asked at all on a page with a CAPTCHA.
func TestTheGuard(t *testing.T) {
	u := newHostOwner(t)
	m := u.serveModel("decide", "typesafe", "")
	ask := func(more string, script ...string) catalog.Decided {
		m.willReply(script...)
		return decode[catalog.Decided](u, "browser call decide",
			`{"questions": {"operation": {"type": "choice", "options": ["click", "type_text", "done"]},
			"click_target": {"type": "choice", "options": ["1", "2", "3"]},
				"type_text_target": {"type": "choice", "options": ["1", "2", "3"]}},
			"guard": {"components": [{"id": 1, "actions": ["click"]}, {"id": 2, "actions": ["type"]}]}`+more+"}")
	}
	cases := map[string]string{
		"":               choices("operation done"),
		"unknown target": choices("operation click", "click_target 3"),
		"impossible":     choices("operation type_text", "type_text_target 1"),
		"is under 0.45":  choices("operation click", "click_target 1 0.2"),
	}
	for want, answer := range cases {
		got := ask("", answer)
		u.has(strings.Join(got.Reasons, ""), want)
		if got.Accepted != (want == "") {
			u.Fatalf("%s: %+v", want, got.GuardOutcome)
		}
	}
	got := ask(`, "eliminate": {}`,
		choices("operation click", "click_target 2"), choices("operation click", "click_target 1"))
	u.equal(fmt.Sprint(got.Accepted, got.Attempts, got.Removed), "true 2 [2]")
	u.has(m.lastRequest(), "/v1/systemone Bearer "+apiKey, `"criteria":{"1":"","3":""}`)
	u.lacks(m.lastRequest(), `"options"`)

	u.open(captchaWidget)
	got = ask("")
	u.equal(fmt.Sprint(got.Error.Code, got.Gate, len(m.received())), "HUMAN_REQUIREDcaptcha0")
	u.equal(decode[catalog.DriveResult](u, "decide drive Continue").State, "human_required")
	u.has(u.do("browser answer"), "CAPTCHA")
}

func TestAFailingModelCausesNoAction(t *testing.T) {
	cases := map[string]string{
		"typesafe": choices("operation done"),
		"openai": completion(args{
			"content": `{"operation": {"choice": "done", "confidence": 0.9}, "click_target": {"choice": "1", ` +
				`"confidence": 0.1}}`,
		}, "stop"),
	}
	for backend, good := range cases {
		t.Run(backend, func(t *testing.T) {
			u := newHostOwner(t)
			m := u.serveModel("decide", backend, "timeout = '3s'")
			u.open(stockTable)
			m.willReply("429 {}", "503 {}", good)
			u.has(u.refused("NOT_DONE", "decide drive 'Look at it'"), "unconfirmed")
			scripts := [][]string{
				{"500 {}", "502 {}", "503 {}"},
				{`401 {"error": {"message": "bad key ` + apiKey + `"}}`},
				{good[:len(good)/2]},
				{"<html>"},
				{"{}"},
				{choices("operation click 7")},
				{completion(args{"content": `{"operation": {"choice": "cl`}, "length")},
				{"hang"},
			}
			for _, script := range scripts {
				m.willReply(script...)
				code := "MODEL_FAILED"
				if script[0] == "hang" {
					code = "TIMEOUT"
				}
				reply := u.refused(code, "decide drive 'Delete the teapot'")
				u.lacks(reply, apiKey)
			}
			u.logged("")
			u.lacks(u.do("decide log"), apiKey)
			u.equal(strings.Join(u.stateFilesContaining(apiKey), ""), "")
		})
	}
}

func TestDriveByAHostedModel(t *testing.T) {
	u := newHostOwner(t)
	m := u.serveModel("decide", "typesafe", "")
	u.open(`<label>Name <input id=who></label><label>Size <select id=size><option>S<option>L</select></label>` +
		`<button onclick="log(who.value, size.value); this.after('Sent')">Go</button>`)
	typing := choices("operation type_text", "type_text_target "+u.mark("Name"))
	click := choices("operation click", "click_target "+u.mark("Go"))
	m.willReply(typing)
	u.equal(decode[catalog.DriveResult](u, "decide drive Order").Field.Name, "Name")
	m.willReply(typing, choices("operation select", "select_target "+u.mark("Size")), choices("option L"),
		choices("operation click"), click, choices("operation done"))
	u.do("decide drive Order --value name=Lovelace --await-text Sent")
	u.logged("Lovelace L")
	u.lacks(m.received()[0], "Lovelace")
	u.open(`<button>Go</button>`)
	click = choices("operation click", "click_target "+u.mark("Go"))
	m.willReply(click, click, click)
	u.has(u.refused("NOT_DONE", "decide drive Order"), "loop")
	p := u.openHUD()
	p.press("Decisions")
	p.sees("drive by small")
}

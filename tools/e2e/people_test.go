package e2e

import (
	"fmt"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

func TestRequestsForThePerson(t *testing.T) {
	u := newHostOwner(t)
	c := u.connectMCP()
	u.open("Sign in")
	u.refused("BAD_REQUEST", "browser ask ' '")
	c.equal(c.mustCall("get_human_intervention_status", nil), "no request is open")

	asked := u.runInBackground("browser", "ask", "Please sign in")
	u.has(u.repeatUntil("h1", "browser answer"), "Please sign in")
	c.has(c.mustCall("get_human_intervention_status", nil), "Please sign in")
	u.eval(`document.body.textContent = "Hello Ada"`)
	u.refused("NOT_FOUND", "browser answer h9")
	u.do("browser answer h1 --note 'As Ada'")
	u.has(asked().stdout, "the person has finished", `"As Ada"`, "- Sign in\n+ Hello Ada")

	asked = u.runInBackground("browser", "ask", "Again")
	u.repeatUntil("h2", "browser answer")
	c.mustCall("resolve_human_intervention", args{"notes": "never mind"})
	u.has(asked().stdout, "an agent, not the person", "never mind")

	late := u.try("browser ask Anybody --timeout 5s")
	u.has(fmt.Sprint(late.status, late.stderr), "4HUMAN_REQUIRED: nobody has answered")
	u.has(u.do("browser answer"), "nobody is asking")
}

func TestWithoutADesktop(t *testing.T) {
	u := newUser(t)
	commands := []string{
		"browser notify Hello",
		"browser call send_notification '{\"message\":\"Hello\"}'",
		"browser tray true",
		"browser window show",
		"browser call set_window_visibility",
	}
	for _, line := range commands {
		u.refused("NOT_SUPPORTED", line)
	}
	u.has(u.do("browser window hide"), "hidden")
	u.has(u.try("browser hud").stderr, "open this link yourself")
}

// CAPTCHAs and age checks are detected and left to the person. Pages that only mention them are not.
func TestGates(t *testing.T) {
	const picture = `<canvas width=160 height=50></canvas>`
	prose := strings.Repeat("<p>Sites have tried many ways to tell people from programs over the years, "+
		"and most of them annoy people.</p>", 20)
	type gate struct{ html, kind, part string }
	each(t, map[string]gate{
		"a widget's frame": {
			html: `<form><input aria-label=Mail><iframe title=reCAPTCHA width=304 height=78
				src="{{OTHER}}/recaptcha/api2/anchor"></iframe></form>` + prose,
			kind: "captcha",
			part: "Tick",
		},
		"a widget's box": {`<div class=cf-turnstile style="width:300px;height:65px"></div>`, "captcha", ""},
		"a box to tick": {
			`<label><input type=checkbox> I'm not a robot</label>` + prose,
			"captcha",
			"I'm not a robot",
		},
		"letters to copy": {
			html: `<div>` + picture + `<input aria-label="Type the characters you see in the image"></div>`,
			kind: "captcha",
			part: "Type the",
		},
		"an interstitial": {
			html: `<h1>shop.example</h1><p>Verifying you are human. This may take a few seconds.`,
			kind: "captcha",
		},
		"an age dialog": {
			html: prose + `<dialog id=d><p>Are you over 18?</p><button>Yes</button><button>No</button></dialog>` +
				`<script>d.showModal()</script>`,
			kind: "age",
			part: "Yes",
		},
		"a date of birth": {
			html: `<h1>You must be of legal drinking age</h1><input aria-label=Year><button>Enter</button>`,
			kind: "age",
			part: "Enter",
		},
		"a German age check": {`<p>Bist du schon 18?</p><button>Ja</button><button>Nein</button>`, "age", "Ja"},

		"an article": {
			html: `<h1>Why CAPTCHAs ask you to verify you are human</h1><p>"I'm not a robot", they say. ` +
				`Select all images with buses.</p>` + prose + `<button>Continue</button>`,
		},
		"a short article": {
			html: `<article><h1>Are you a robot?</h1><p>Verify you are human, the page said.</p></article>`,
		},
		"a footer": {
			html: `<input aria-label=Mail><button>Send</button>` +
				`<footer>This site is protected by reCAPTCHA and the Google Privacy Policy applies.</footer>`,
		},
		"a badge": {
			html: `<div class=grecaptcha-badge><iframe title=reCAPTCHA width=256 height=60
				src="{{OTHER}}/recaptcha/api2/anchor?size=invisible"></iframe></div>`,
		},
		"a passed widget": {
			html: `<div class=g-recaptcha style="width:300px;height:65px">` +
				`<textarea name=g-recaptcha-response hidden>token</textarea></div>`,
		},
		"a hidden widget": {html: `<div class=h-captcha hidden></div><p>Hello`},
		"a sign-up form": {
			html: `<p>You must be 18 to join.</p><input type=email aria-label=Mail><button>Continue</button>`,
		},
		"a search for one": {
			html: `<div>` + picture + `<input type=search placeholder="Search captcha solutions"></div>`,
		},
	}, func(u *user, c gate) {
		u.site.Serve("/recaptcha/api2/anchor", `<label><input type=checkbox> Tick</label>`)
		view := u.open(c.html)
		found := decode[catalog.View](u, "observe").Gate
		if c.kind == "" {
			u.lacks(view, "gate:")
			if found != nil {
				u.Errorf("found %v", found)
			}
			return
		}
		u.has(view, (&catalog.Gate{Kind: c.kind}).Line())
		if c.part != "" {
			got := u.try("act click", u.mark(c.part))
			u.has(fmt.Sprint(got.status, got.stderr), "4HUMAN_REQUIRED", "request_human_intervention")
		}
	})
}

func TestAGateThatAnActionRaises(t *testing.T) {
	u := newUser(t)
	u.open(`<button onclick="d.showModal()">Buy wine</button>` +
		`<dialog id=d>Are you at least 21?<button>I am</button><button onclick="d.close()">Leave</button></dialog>`)
	u.has(u.do("act click @Buy"), "gate: an age check")
	u.has(u.try("act press Enter").stderr, "HUMAN_REQUIRED")
	u.lacks(u.do("act click @Leave"), "gate:")
}

package e2e

import (
	"strings"
	"testing"
)

// A step is left out of a recipe if validation blocked its submission, but not if a script merely checked the form.
func TestOnlyARefusedSubmissionIsCalledRefused(t *testing.T) {
	type form struct {
		html, step string
		refused    bool
	}
	const click = "act click --name Go"
	each(t, map[string]form{
		"a submit button": {`<button>Go</button>`, click, true},
		"Enter":           {``, "act press --name Email Enter", true},
		"requestSubmit":   {`<button type=button onclick="form.requestSubmit()">Go</button>`, click, true},
		"checkValidity":   {`<button type=button onclick="form.checkValidity()">Go</button>`, click, false},
		"a check in a timer": {
			html:    `<button type=button onclick="setTimeout(() => form.checkValidity())">Go</button>`,
			step:    click,
			refused: false,
		},
		"a draft": {`<button onclick="form.checkValidity(); return false">Go</button>`, click, false},
		"a check at a key": {
			html:    `<script>onkeydown = () => document.forms[0].checkValidity()</script>`,
			step:    "act press --name Email Home",
			refused: false,
		},
	}, func(u *user, c form) {
		u.open(`<form><label>Email <input required></label>` + c.html + `</form>`)
		reply := u.do(c.step)
		saved := u.try("record save r.yaml").String()
		if c.refused {
			u.has(reply, "did not pass the browser's check")
			u.has(saved, "saved 1 step", "left out after step 1: ", "the browser refused to send the form")
		} else {
			u.lacks(reply+saved, "did not pass", "left out")
			u.has(u.do("record replay r.yaml"), "ran 2 steps")
		}
	})
}

func TestSavingNamesWhatItLeavesOut(t *testing.T) {
	u := newUser(t)
	u.open(`<input type=checkbox aria-label=Wrap onclick="return false"><input aria-label=Code oninput="value = ''">` +
		`<button>Go</button>`)
	u.refused("NO_EFFECT", "act check --name Wrap")
	u.do("act click --name Go")
	u.refused("NO_TARGET", "act click --name Absent --wait-ms 0")
	u.try("act fill --name Code tulip-2718")
	u.do("browser storage set token tulip-2718")
	u.do("browser storage get token")
	u.try("browser eval", `log("half done"); missing()`)
	saved := u.try("record save r.yaml").String()
	u.has(saved, "saved 2 steps", `left out after step 1: check on checkbox "Wrap"`,
		`left out after step 2: fill on textbox "Code"`, "a call of storage", "a call of evaluate_javascript")
	u.lacks(saved, "tulip", "Absent")
	count := strings.Count(saved, "left out")
	if count != 4 {
		t.Errorf("%d omissions", count)
	}
	last := u.try("record save last.yaml --last 1").String()
	u.has(last, "name: Go", "Code")
	u.lacks(last, `checkbox "Wrap"`)
}

// Replay does not click a toggle that is already in the recorded state, and fails if the state is not reached.
func TestAToggleIsReplayedToItsState(t *testing.T) {
	type toggle struct{ html, step, isOn, turnOn string }
	const click = "act click --name Tags"
	flip := func(attribute string) string {
		return `<button id=t ` + attribute + `=false onclick="setAttribute('` + attribute +
			`', getAttribute('` + attribute + `') === 'false')">Tags</button>`
	}
	each(t, map[string]toggle{
		"aria-expanded": {flip("aria-expanded"), click, "t.ariaExpanded", "t.ariaExpanded = true"},
		"by a key": {
			flip("aria-expanded"),
			"act press --name Tags Enter",
			"t.ariaExpanded",
			"t.ariaExpanded = true",
		},
		"aria-pressed": {flip("aria-pressed"), click, "t.ariaPressed", "t.ariaPressed = true"},
		"on the panel": {
			html: `<button onclick="t.ariaExpanded = t.ariaExpanded === 'false'">Tags</button>` +
				`<nav id=t aria-expanded=false>Gift</nav>`,
			step:   click,
			isOn:   "t.ariaExpanded",
			turnOn: "t.ariaExpanded = true",
		},
		"details":    {`<details id=t><summary>Tags</summary>Gift</details>`, click, "t.open", "t.open = true"},
		"a checkbox": {`<label><input id=t type=checkbox> Tags</label>`, click, "t.checked", "t.checked = true"},
	}, func(u *user, c toggle) {
		change := u.openChangingPage(c.html)
		u.do(c.step)
		u.do("record save r.yaml")
		u.do("record export r.yaml -o r.sh")
		u.lacks(u.do("record replay r.yaml"), "already")
		u.equal(u.eval(c.isOn), "true")

		change(c.html + "<script>" + c.turnOn + "</script>")
		u.has(u.do("record replay r.yaml"), "is already")
		u.equal(u.eval(c.isOn), "true")
		got := u.finish(u.command("./r.sh"), "")
		if got.status != 0 {
			u.Errorf("the script exited with %d", got.status)
		}
		u.equal(u.eval(c.isOn), "true")

		change(c.html + `<script>
			addEventListener("click", (event) => { event.preventDefault(); event.stopPropagation() }, true)</script>`)
		u.has(u.refused("CONDITION_UNMET", "record replay r.yaml --timeout 0"), "and was to be")
	})
}

// A replay reports its waits and checks as passed, and fails when the page gives another answer.
func TestAReplaysReportIsTrue(t *testing.T) {
	u := newUser(t)
	page := func(answer string) string {
		return `<input aria-label=Title value=Tea><button onclick="n.append('.')">Count</button><p id=n></p>
			<button onclick="s.textContent = '` + answer + `'">Delete</button><p id=s role=status></p>`
	}
	change := u.openChangingPage(page("Deleted. No items left."))
	u.do("act batch", "click --name Title", "press Home", "click --name Count", "click --name Delete",
		"click --name Count")
	u.do("observe wait --text Deleted")
	u.do("observe expect --text Deleted")
	u.do("record save r.yaml")
	u.has(u.read("r.yaml"), "- press: Home\n  - click", "then: {says: Deleted}",
		"then: {event: change, no_alert: true}")
	report := u.do("record replay r.yaml")
	u.has(report, "READY", "PASS")
	u.lacks(report, "TIMED OUT", "FAIL")
	u.do("record export r.yaml -o r.sh")
	u.has(u.finish(u.command("./r.sh"), "").stderr, "PASS")

	change(page("Ask your manager first."))
	u.has(u.refused("CONDITION_UNMET", "record replay r.yaml --timeout 0"),
		"step 5", `the page said "Ask your manager first."`)
}

// Whether a change counts as an error depends on its roles and classes, not on its words.
func TestAChangeIsJudgedByHowThePageMarksItsAnswer(t *testing.T) {
	type answer struct {
		html, then string
		fails      bool
	}
	const plain, quiet = "{event: change}", "{event: change, no_alert: true}"
	each(t, map[string]answer{
		"a harmless No":     {`<p role=status>Deleted. No items left.`, quiet, false},
		"an expected alert": {`<p role=alert>Deleted. No items left.`, plain, false},
		"a warning of danger": {
			html:  `<p class=text-danger>This cannot be undone</p><button class=btn-danger>Yes</button>`,
			then:  quiet,
			fails: false,
		},
		"a success":        {`<p role=alert class=toast-success>Done`, quiet, false},
		"an error":         {`<ul class=errorlist><li>Elija otro nombre`, plain, true},
		"a red toast":      {`<div class=toast-danger><p role=status>Ausverkauft`, plain, true},
		"a new alert":      {`<p role=alert>Ausverkauft`, quiet, true},
		"an invalid field": {`<input aria-label=Name aria-invalid=true>`, quiet, true},
	}, func(u *user, c answer) {
		u.site.Serve("/form", `<input aria-label=Title><button onclick="s.append(t.content)">Go</button><div id=s></div>
			<p class=error>An old error</p><template id=t>`+c.html+`</template>`)
		u.writeRecipe("steps:\n  - open: SITE/form\n  - click: Title\n  - {press: Home, then: {event: change}}\n" +
			"  - {click: Go, then: " + c.then + "}")
		if c.fails {
			u.has(u.refused("CONDITION_UNMET", "record replay r.yaml --timeout 0"), "step 4", "the page says")
		} else {
			u.do("record replay r.yaml --timeout 0")
		}
	})
}

func TestAnAlertAfterADialogFailsItsStep(t *testing.T) {
	u := newUser(t)
	page := func(answer string) string {
		return `<p role=alert>Old news</p><p role=alert id=s></p><button onclick="confirm('Sure?'); ` + answer +
			`">Go</button>`
	}
	change := u.openChangingPage(page("this.className = 'done'"))
	u.do("act click --name Go")
	u.do("act dialog accept")
	u.do("record save r.yaml")
	u.do("record replay r.yaml")
	change(page("s.append('Locked')"))
	u.has(u.refused("CONDITION_UNMET", "record replay r.yaml --timeout 0"), `the page says "Locked"`)
}

func TestARecipeIsCheckedByAToastThatHasGone(t *testing.T) {
	u := newUser(t)
	page := func(text string) string {
		return flashScript + `<button onclick="toast('<p role=alert>` + text + `</p>')">Save</button>`
	}
	change := u.openChangingPage(page("Profile saved"))
	u.do("act click --name Save")
	u.do("record save r.yaml")
	u.has(u.read("r.yaml"), "says: Profile saved")
	u.do("record replay r.yaml")
	change(page("Name taken"))
	u.has(u.refused("CONDITION_UNMET", "record replay r.yaml --timeout 0"), "Name taken")
}

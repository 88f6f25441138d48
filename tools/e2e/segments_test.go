package e2e

import "testing"

// segmentScript makes each span with a data-max into a segment of a date, as component libraries do. A segment collects
// digits until no more can follow, and then passes the focus on.
const segmentScript = `<script>
	const segments = [...document.querySelectorAll("[data-max]")];
	for (const [i, segment] of segments.entries()) {
		const max = +segment.dataset.max;
		Object.assign(segment, {role: "spinbutton", contentEditable: true, ariaValueMax: max});
		let typed = "";
		segment.onfocus = () => typed = "";
		segment.onkeydown = (e) => {
			if (max == 1 && e.key == "ArrowUp") segment.textContent = segment.textContent == "AM" ? "PM" : "AM";
			if (e.key == "Backspace") segment.textContent = "--";
		};
		segment.onbeforeinput = (e) => {
			e.preventDefault();
			if (max == 1 || !/^\d$/.test(e.data)) return;
			typed += e.data;
			segment.textContent = typed.padStart(2, "0");
			if (typed * 10 > max || typed.length == String(max).length) segments[i + 1]?.focus();
		};
	}</script>`

func TestFillSegmentedDates(t *testing.T) {
	const date = `<span data-max=31>05</span>.<span data-max=12>01</span>.<span data-max=9999>2030</span>`
	u := newUser(t)
	u.open(`<div role=group aria-label=Start id=start lang=de>` + date + `, <span data-max=12>--</span>:` +
		`<span data-max=59 aria-label=Minute>--</span> <span data-max=1>--</span></div>
		<span id=label>Stay</span><div role=group aria-labelledby=label id=stay>` + date + ` – ` + date + `</div>
		<fieldset><legend>Born</legend><input aria-label=Day size=2> <select aria-label=Month><option>` +
		`<option>February<option>March</select> <input aria-label=Year size=4></fieldset>` + segmentScript)
	shows := func(id, want string) {
		t.Helper()
		u.equal(u.eval(`$("`+id+`").innerText`), want)
	}

	u.has(u.refused("VALUE_MISMATCH", "act fill --selector #start 2031-03-14"), "the hour is missing")
	u.has(u.refused("VALUE_MISMATCH", "act fill --selector #start 2031-02-30T10:00"), "that month has 28 days")
	shows("start", "05.01.2030, --:-- --")
	u.has(u.do("act fill --selector #start 2031-03-14T18:05"), `which now holds "14.03.2031, 06:05 PM"`)
	u.do("act fill @Minute", "1. Dezember 2032 00:30")
	shows("start", "01.12.2032, 12:30 AM")
	u.has(u.refused("VALUE_MISMATCH", "act fill @Minute 61"), "goes up to 59")
	u.do("act fill @Minute 7")
	shows("start", "01.12.2032, 12:07 AM")
	u.do("act fill --selector #start", "")
	shows("start", "--.--.--, --:-- --")

	u.has(u.refused("VALUE_MISMATCH", "act fill --selector #stay 2031-03-14"), "takes a range")
	u.do("act fill --selector #label 2031-03-14/2031-04-02")
	shows("stay", "14.03.2031 – 02.04.2031")

	u.has(u.do("act fill --name Born 1990-03-04"), `"04 March 1990"`)
}

func TestASegmentedDateIsReadBack(t *testing.T) {
	const date = `<span data-max=12>01</span>/<span data-max=31>05</span>/<span data-max=9999>2030</span>`
	u := newUser(t)
	u.open(`<div role=group aria-label=Start onfocusout="const year = this.children[2];
		if (year.textContent > 2040) year.textContent = 2040">` + date + `</div>
		<div role=group aria-label=Thai onkeyup="stored.value = this.children[2].textContent - 543 + '-01-05'">` +
		date + `<input type=hidden id=stored></div>
		<div role=group aria-label=Deaf onkeydown="event.preventDefault()">` +
		`<span role=spinbutton contenteditable aria-label=Hour>01</span>:` +
		`<span role=spinbutton contenteditable aria-label=Minute>05</span></div>` + segmentScript)
	u.has(u.refused("VALUE_MISMATCH", "act fill @Deaf 01:30"), `holds "01:05"`)
	u.has(u.refused("VALUE_MISMATCH", "act fill @Start 2041-03-14"), `holds "03/14/2040"`)
	u.has(u.refused("VALUE_MISMATCH", "act fill @Thai 2031-01-05"), "another calendar")
	u.do("act fill @Thai 1/5/2574")
}

func TestFillClosesTheCalendarThatItOpens(t *testing.T) {
	type testCase struct{ onEscape, want string }
	each(t, map[string]testCase{
		"closing saves":   {`log(this.innerText)`, "14.03.2031"},
		"closing cancels": {`this.firstChild.textContent = '05'; log('undone')`, "undone"},
	}, func(u *user, c testCase) {
		u.open(`<div role=group aria-label=Start id=start onkeyup="if (event.key == 'Escape') {
			$('picker').hidden = true; ` + c.onEscape + ` }"><span data-max=31>05</span>.<span data-max=12>01</span>.` +
			`<span data-max=9999>2030</span></div><div role=dialog id=picker hidden>March</div>` + segmentScript +
			`<script>$("start").addEventListener("focusin", () => $("picker").hidden = false)</script>`)
		u.has(u.do("act fill @Start 2031-03-14"), `which now holds "14.03.2031"`)
		u.logged(c.want)
	})
}

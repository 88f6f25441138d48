package e2e

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/kballard/go-shellquote"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

// stillCaret keeps a page's caret from blinking. Each blink sends the HUD a frame, and a test's action in the HUD would
// wait for those as for a server's replies.
const stillCaret = `<style>* { caret-animation: manual }</style>`

// person is someone who has an agent's HUD open in another browser.
type person struct{ *user }

// openHUD opens the user's HUD in a new session of the shared host.
func (u *user) openHUD() person {
	u.Helper()
	p := person{userWithHome(u.T, sharedHome)}
	u.Cleanup(p.closeTabs)
	p.do("browser open", strings.TrimSpace(u.do("browser hud --no-open")))
	return p
}

// sees waits until the HUD shows a text.
func (p person) sees(text string) {
	p.Helper()
	p.do("observe wait --timeout 20s --text", text)
}

// press waits for the HUD's control with exactly this name, and clicks it.
func (p person) press(name string) {
	p.Helper()
	p.repeatUntil("[#", "observe find --exact --name "+shellquote.Join(name))
	p.do("act click --name", name)
}

// pointInPicture converts a point of the agent's page to the matching point of the HUD's live picture, as "X,Y".
func (p person) pointInPicture(x, y int) string {
	p.Helper()
	p.do("observe wait --timeout 20s --selector canvas[data-frames]")
	return p.eval(fmt.Sprintf(`(() => {
		const box = document.querySelector("canvas").getBoundingClientRect(),
		scale = Math.min(box.width / 1280, box.height / 800);
		return Math.round(box.left + (box.width - 1280 * scale) / 2 + %d * scale) + ",`+
		`" + Math.round(box.top + %d * scale);
	})()`, x, y))
}

// showsColour waits until the middle of the live picture is red (channel 0), green (1) or blue (2).
func (p person) showsColour(channel int) {
	p.Helper()
	browsertest.Eventually(p.T, "the picture's colour", func() bool {
		return p.eval(fmt.Sprintf(`(() => {
			const canvas = document.querySelector("canvas[data-frames]");
			return canvas?.getContext("2d").getImageData(canvas.width / 2, canvas.height / 2, 1, 1).data
				.slice(0, 3).every((part, i) => part > 200 === (i === %d));
		})()`, channel)) == "true"
	})
}

// awaitQuestion waits until the HUD opens a dialog that contains a text.
func (p person) awaitQuestion(text string) {
	p.Helper()
	browsertest.Eventually(p.T, "the dialog", func() bool { return strings.Contains(p.try("observe").String(), text) })
}

// heldByPerson reports whether the person has taken over the user's session.
func (u *user) heldByPerson() bool {
	return decode[catalog.RequestState](u, "browser call get_human_intervention_status").Held
}

var confirmationPattern = regexp.MustCompile(`gw-browser confirm (c\d+)`)

// askedConfirmation runs a command that must be refused until the person confirms it, and returns the ID of the
// confirmation.
func (u *user) askedConfirmation(line string) string {
	u.Helper()
	got := u.try(line)
	found := confirmationPattern.FindStringSubmatch(got.stderr)
	if got.status == 4 && found != nil {
		return found[1]
	}
	u.Fatalf("%s did not wait for the person", line)
	return ""
}

// pendingConfirmations returns the IDs of the unanswered confirmations, joined by spaces.
func (u *user) pendingConfirmations() string {
	u.Helper()
	var ids []string
	for _, one := range decode[catalog.Confirmations](u, "browser confirm").Waiting {
		ids = append(ids, one.ID)
	}
	return strings.Join(ids, " ")
}

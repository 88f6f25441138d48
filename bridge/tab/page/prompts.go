package page

import (
	"context"
	"maps"
	"slices"
	"time"

	browserdomain "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// The page script holds back each call that would open one of the browser's own prompts, and reports it (see
// script/prompts/protocol.ts). If the person is using the tab in a window, the call goes on to the browser. Otherwise
// the tab keeps the prompt until it is answered.

// The answers that script/prompts/relay.ts takes.
const (
	answerHold    = "hold"
	answerAccept  = "accept"
	answerDismiss = "dismiss"
	answerBrowser = "browser"
)

// outcomeTimeout limits the wait in AwaitPromptOutcomes.
const outcomeTimeout = 1500 * time.Millisecond

// Prompt is a snapshot of one of the browser's own prompts.
type Prompt struct {
	// Kind is a key of promptKinds.
	Kind  string
	Class PromptClass
	// Text names the prompt, as in "a file picker". Prompts with the same text are listed and answered as one.
	Text string
	// Shown is true if the browser is showing the prompt to the person.
	Shown bool
	// Opener is the element whose click has raised the prompt, if that is known.
	Opener Ref
	// Origin is that of the tab's page, or "" if the page has none. The browser gives a frame the permissions of the
	// page around it, so permissions are granted to this origin.
	Origin string

	promptKey
	permissions []string
	hasWindow   bool
	// reported is true once a reply has named the prompt.
	reported bool
}

// promptKey identifies a prompt to the page script. It is zero for a prompt that the script does not know.
type promptKey struct {
	doc *Doc
	id  int
}

// Doc returns the document that has raised the prompt. It is nil for a SignInPrompt and an AppPrompt.
func (p Prompt) Doc() *Doc { return p.doc }

// Is reports whether two snapshots are of the same prompt.
func (p Prompt) Is(other Prompt) bool { return p.promptKey == other.promptKey }

// IsHeld reports whether Gateway is holding the prompt back from the browser.
func (p Prompt) IsHeld() bool { return !p.Shown }

// CanDismiss reports whether Gateway can dismiss the prompt. Most prompts are out of its reach once they are shown.
func (p Prompt) CanDismiss() bool {
	return !p.Shown || p.Class == PermissionPrompt || p.Class == PasskeyPrompt
}

// IsPicker reports whether the prompt asks for a file or a folder.
func (p Prompt) IsPicker() bool {
	return p.Class == OpenPicker || p.Class == FolderPicker || p.Class == SavePicker
}

// TakesSeveral reports whether the prompt is a picker for more than one file.
func (p Prompt) TakesSeveral() bool { return p.Kind == "open-files" }

// answer sends an answer to the page script, without waiting. A late answer stands in for the click that the browser
// wants before it shows a prompt, since the page's own click may have expired.
func (k promptKey) answer(answer string, isLate bool) Reply {
	params := runtime.CallFunctionOnParams{UserGesture: new(isLate)}
	return k.doc.invoke("answerPrompt", params, Arguments(k.id, answer))
}

// prompts is a tab's state concerning prompts. The tab's lock guards it.
type prompts struct {
	// open has the prompts that are waiting, oldest first.
	open []*Prompt
	// expected has the calls whose outcome is about to be known, with the time at which each began. The script is
	// finding out whether such a call needs a prompt, or the browser is carrying it out after its prompt was accepted.
	expected map[promptKey]time.Time
	// personInCharge is true from the person's use of the tab until an agent's.
	personInCharge bool
	// challengedLoader is the ID of the latest page load that the server has answered by asking for credentials.
	challengedLoader string
	// printout is the copy that came with the latest call of print().
	printout Printout
}

// goesToBrowser reports whether a new prompt is to be shown to the person. The tab must be locked.
func (t *Tab) goesToBrowser() bool { return t.prompts.personInCharge && !t.Headless }

// LeaveToPerson records that the person is using the tab. If the browser has a window, it shows them the prompts that
// are waiting, and all further prompts until NoteAgentCall.
func (t *Tab) LeaveToPerson() { t.update(t.leaveToPerson) }

func (t *Tab) leaveToPerson() {
	t.prompts.personInCharge = true
	if !t.goesToBrowser() {
		return
	}
	for _, prompt := range t.prompts.open {
		if !prompt.Shown {
			prompt.Shown = true
			prompt.answer(answerBrowser, true)
		}
	}
}

// NoteAgentCall records that an agent is about to change the page. Prompts then wait for the agent's answer.
func (t *Tab) NoteAgentCall() { t.update(func() { t.prompts.personInCharge = false }) }

// IsLeftToPerson reports whether the person has used the tab since an agent last did.
func (t *Tab) IsLeftToPerson() bool {
	return locked(t, func() bool { return t.prompts.personInCharge })
}

// Prompts returns the open prompts, oldest first. Of several with the same text, it returns the newest.
func (t *Tab) Prompts() []Prompt { return locked(t, t.distinctPrompts) }

func (t *Tab) distinctPrompts() []Prompt {
	var list []Prompt
	for _, prompt := range t.prompts.open {
		list = slices.DeleteFunc(list, func(older Prompt) bool { return older.Text == prompt.Text })
		list = append(list, *prompt)
	}
	return list
}

// NewestPrompt returns the newest of the open prompts that match. It reports false if none does.
func (t *Tab) NewestPrompt(matches func(Prompt) bool) (Prompt, bool) {
	for _, prompt := range slices.Backward(t.Prompts()) {
		if matches(prompt) {
			return prompt, true
		}
	}
	return Prompt{}, false
}

// ReportPrompts describes all the open prompts for a reply.
func (t *Tab) ReportPrompts() catalog.Prompts {
	return t.reportPrompts(func(Prompt) bool { return true })
}

// ReportNewPrompts describes the open prompts that no reply has named yet.
func (t *Tab) ReportNewPrompts() catalog.Prompts {
	return t.reportPrompts(func(prompt Prompt) bool { return !prompt.reported })
}

func (t *Tab) reportPrompts(matches func(Prompt) bool) catalog.Prompts {
	t.mu.Lock()
	defer t.mu.Unlock()
	var described catalog.Prompts
	for _, prompt := range t.distinctPrompts() {
		if matches(prompt) {
			described = append(described, prompt.Describe())
		}
	}
	for _, prompt := range t.prompts.open {
		prompt.reported = true
	}
	return described
}

// NotePromptOpener records that input to an element has raised the prompts that no reply has named yet.
func (t *Tab) NotePromptOpener(opener Ref) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, prompt := range t.prompts.open {
		if !prompt.reported && prompt.Opener.Doc == nil {
			prompt.Opener = opener
		}
	}
}

// AwaitPromptOutcomes waits until it is known whether the page's latest calls need a prompt, and until the calls that
// have just been accepted have ended. A call gets up to outcomeTimeout for that.
func (t *Tab) AwaitPromptOutcomes(ctx context.Context) {
	areKnown := func() bool {
		t.mu.Lock()
		defer t.mu.Unlock()
		maps.DeleteFunc(
			t.prompts.expected,
			func(_ promptKey, at time.Time) bool { return time.Since(at) > outcomeTimeout },
		)
		return len(t.prompts.expected) == 0 || t.dialog != nil || t.frozenBy.dialog != nil
	}
	if !areKnown() {
		t.Await(ctx, outcomeTimeout, areKnown)
	}
}

// DismissPrompt ends the page's call as if the person had cancelled the prompt.
func (t *Tab) DismissPrompt(ctx context.Context, prompt Prompt) error {
	return t.answerAll(ctx, prompt, answerDismiss)
}

// AcceptPrompt accepts a permission prompt or a picker. Granting a permission is the person's choice, so the caller
// must have their consent. A picker gets the files from FillPicker.
func (t *Tab) AcceptPrompt(ctx context.Context, prompt Prompt) error {
	if err := t.CheckAcceptable(prompt); err != nil {
		return err
	}
	for _, name := range prompt.permissions {
		if err := t.SetPermission(prompt.Origin, name, "granted").Wait(ctx, nil); err != nil {
			return err
		}
	}
	if !prompt.IsPicker() {
		return t.answerAll(ctx, prompt, answerAccept)
	}
	// The script closes a picker once the page has its copies of the files.
	prompt.answer(answerAccept, true)
	for {
		changed := t.Changed()
		if locked(t, func() bool { return t.findPrompt(prompt.promptKey) == nil }) {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// CheckAcceptable returns an error if AcceptPrompt cannot accept the prompt.
func (t *Tab) CheckAcceptable(prompt Prompt) error {
	isPermission := prompt.Class == PermissionPrompt
	canGrant := isPermission && !t.Unstoppable && prompt.Origin != ""
	if !prompt.Shown && (canGrant || prompt.IsPicker()) {
		return nil
	}
	if isPermission && !prompt.Shown {
		// An extension cannot set permissions, and the browser cannot set them for a page without an origin.
		prompt.Class = PersonsPrompt
	}
	code := problem.HumanRequired
	if t.Headless {
		code = problem.NotSupported
	}
	return problem.New(code, "Gateway cannot accept %s", prompt.Text).Try("%s", prompt.Hint())
}

// answerAll sends an answer to every prompt with the same text, and forgets them.
func (t *Tab) answerAll(ctx context.Context, prompt Prompt, answer string) error {
	var replies []Reply
	t.update(func() {
		t.dropPrompts(func(other *Prompt) bool {
			if other.Text != prompt.Text || other.doc == nil {
				return false
			}
			if answer == answerAccept {
				t.prompts.expected[other.promptKey] = time.Now()
			}
			replies = append(replies, other.answer(answer, answer == answerAccept))
			return true
		})
	})
	for _, reply := range replies {
		// A document that has gone needs no answer.
		if _, err := awaitResult[runtime.RemoteObject](ctx, reply); err != nil && ctx.Err() != nil {
			return err
		}
	}
	return nil
}

// FillPicker hands a picker the files that it gets once it is accepted. relativePaths has the slash-separated path
// of each file's copy, which begins with a folder.
func (t *Tab) FillPicker(ctx context.Context, picker Prompt, files, relativePaths []string) error {
	params := runtime.CallFunctionOnParams{ObjectGroup: fileGroup}
	object, err := awaitResult[runtime.RemoteObject](
		ctx,
		picker.doc.invoke("pickerInput", params, Arguments(relativePaths)),
	)
	if err != nil {
		return err
	}
	input := FileInput{doc: picker.doc, object: object.ObjectID}
	defer input.Release()
	return input.Set(ctx, files)
}

// SetPermission sets a permission for one origin. It applies to every tab in the tab's browser context, until Gateway
// lets go of the browser.
func (t *Tab) SetPermission(origin, name string, setting browserdomain.PermissionSetting) *cdp.Pending {
	permission := map[string]any{"name": name}
	if name == "midi" {
		// Chromium asks for all MIDI access under the "sysex" permission.
		permission["sysex"] = true
	}
	params := map[string]any{"permission": permission, "setting": setting, "origin": origin}
	if t.Partition != "" {
		params["browserContextId"] = t.Partition
	}
	return t.Session.Browser().Start(browserdomain.SetPermission.Method, params)
}

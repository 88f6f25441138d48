package page

import (
	"encoding/json"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/internal/urlmatch"
)

// This file keeps a tab's prompts up to date. Its functions run with the tab locked.

const (
	// promptsBinding is the function that script/prompts/host.ts calls. It exists only in Gateway's isolated world.
	promptsBinding = "gatewayPrompts"
	// maxOpenPrompts limits the calls that a tab holds back. Further calls are dismissed.
	maxOpenPrompts = 100
	// maxDistinctPrompts limits the prompts that a reply can list.
	maxDistinctPrompts = 8
)

// promptNotice is a message from script/prompts.
type promptNotice struct {
	// Event is "expect", "open" or "close" for a prompt; "input" for a click or a key; "shortcut" for a print shortcut
	// that the page has not handled; "copy" just before the question whether to print; or "printing" and "printed"
	// around the browser's own print dialog.
	Event string `json:"event"`
	// ID, Kind and Details describe a prompt. They come from the page's own world, and so cannot be trusted.
	ID      int      `json:"id"`
	Kind    string   `json:"kind"`
	Details []string `json:"details"`
	// FollowsPaste is true for a prompt that the page has raised while handling a paste.
	FollowsPaste bool `json:"followsPaste"`
	Printout
}

func (t *Tab) onPromptNotice(doc *Doc, payload string) {
	var notice promptNotice
	if err := json.Unmarshal([]byte(payload), &notice); err != nil {
		return
	}
	key := promptKey{doc: doc, id: notice.ID}
	switch notice.Event {
	case "input":
		// The browser lets no input through while it is asking about an application.
		t.dropPrompts(func(prompt *Prompt) bool { return prompt.Class == AppPrompt })
		if t.activity == nil {
			doc.hadPersonsInput = true
			t.leaveToPerson()
		}
	case "expect":
		if len(t.prompts.expected) < maxOpenPrompts {
			t.prompts.expected[key] = time.Now()
		}
	case "open":
		delete(t.prompts.expected, key)
		if notice.Kind == warningPrompt {
			t.onWarningPassed(key)
		} else {
			t.onPromptOpened(key, notice)
		}
	case "close":
		delete(t.prompts.expected, key)
		t.dropPrompts(func(prompt *Prompt) bool { return prompt.promptKey == key })
	case "shortcut":
		// The browser acts on the person's shortcuts, but not on those that are sent over the protocol.
		if top := t.mainFrame().doc; top != nil && !t.goesToBrowser() {
			top.invoke("askToPrint", runtime.CallFunctionOnParams{}, nil)
		}
	default:
		t.onPrintNotice(doc, notice)
	}
}

// onPromptOpened holds a prompt, or answers it at once. The script reports a prompt again after each click or key.
func (t *Tab) onPromptOpened(key promptKey, notice promptNotice) {
	if known := t.findPrompt(key); known != nil {
		if !known.Shown {
			key.answer(answerHold, false)
		}
		return
	}
	prompt, isValid := newPrompt(notice.Kind, notice.Details)
	prompt.promptKey = key
	prompt.Origin = urlmatch.Origin(t.mainFrame().url)
	prompt.hasWindow = !t.Headless
	prompt.Shown = t.goesToBrowser()
	twin := slices.IndexFunc(t.prompts.open, func(other *Prompt) bool { return other.Text == prompt.Text })
	isTooMany := len(t.prompts.open) >= maxOpenPrompts || (twin < 0 && len(t.distinctPrompts()) >= maxDistinctPrompts)
	// Some editors look at the clipboard before they apply a paste, although the paste event has brought them its text.
	holdsUpPaste := notice.FollowsPaste && slices.Equal(prompt.permissions, []string{"clipboard-read"})
	isSkipped := !prompt.Shown && (holdsUpPaste || t.skipsPrompt(prompt))
	if !isValid || isTooMany || isSkipped {
		key.answer(answerDismiss, false)
		return
	}
	if prompt.Shown {
		key.answer(answerBrowser, false)
	} else {
		key.answer(answerHold, false)
		t.dismissReplacedBy(prompt)
	}
	t.prompts.open = append(t.prompts.open, &prompt)
}

// skipsPrompt reports whether nobody is going to answer a prompt. A recipe's upload does answer a picker.
func (t *Tab) skipsPrompt(prompt Prompt) bool {
	takesUpload := prompt.Class == OpenPicker || prompt.Class == FolderPicker
	return t.dismissDialogs || (t.isUnattended() && !takesUpload)
}

func (t *Tab) isUnattended() bool { return t.owner.Unattended != nil && t.owner.Unattended() }

// dismissReplacedBy dismisses the picker that a new picker replaces, so that files go only to the newest.
func (t *Tab) dismissReplacedBy(newer Prompt) {
	t.dropPrompts(func(older *Prompt) bool {
		isReplaced := newer.IsPicker() && older.IsPicker() && !older.Shown
		if isReplaced {
			older.answer(answerDismiss, false)
		}
		return isReplaced
	})
}

func (t *Tab) findPrompt(key promptKey) *Prompt {
	for _, prompt := range t.prompts.open {
		if prompt.promptKey == key {
			return prompt
		}
	}
	return nil
}

func (t *Tab) dropPrompts(isOver func(*Prompt) bool) {
	t.prompts.open = slices.DeleteFunc(t.prompts.open, isOver)
}

// dropPromptsOf forgets the prompts of a document that has gone.
func (t *Tab) dropPromptsOf(doc *Doc) {
	t.dropPrompts(func(prompt *Prompt) bool { return prompt.doc == doc })
	maps.DeleteFunc(t.prompts.expected, func(key promptKey, _ time.Time) bool { return key.doc == doc })
	if t.prompts.printout.doc == doc {
		t.endPrinting()
	}
}

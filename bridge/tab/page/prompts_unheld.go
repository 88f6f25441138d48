package page

import (
	"net/http"
	"regexp"
	"strings"

	"gateway/bridge/internal/urlmatch"
)

// This file tracks the prompts that Gateway can name but not hold back, because a server's response raises them. Its
// functions run with the tab locked.

// promptingSchemes matches a WWW-Authenticate header for which the browser asks for a user name and a password.
var promptingSchemes = regexp.MustCompile(`(?i)(?:^|[,\n])\s*(?:basic|digest|ntlm|negotiate)\b`)

// ownScheme matches the URLs that the browser handles itself. script/prompts/applinks.ts has the same list.
var ownScheme = regexp.MustCompile(
	`^(?:https?|file|about|blob|data|javascript|filesystem|view-source|devtools|chrome[^:]*|edge|brave):`,
)

// noteChallenge notes whether the response for the tab's page asks for HTTP credentials.
func (t *Tab) noteChallenge(params networkParams) {
	if params.Response.Status != http.StatusUnauthorized {
		return
	}
	for name, value := range params.Response.Headers {
		if strings.EqualFold(name, "WWW-Authenticate") && promptingSchemes.MatchString(value) {
			t.prompts.challengedLoader = params.LoaderID
		}
	}
}

// noteAppLink lists a link to another application that has reached the browser, as at the end of a redirect.
func (t *Tab) noteAppLink(params networkParams) {
	url := params.Request.URL
	if params.Type != "Document" || url == "" || ownScheme.MatchString(url) {
		return
	}
	prompt, _ := newPrompt("app", []string{url})
	prompt.Class = AppPrompt
	t.addUnheld(prompt)
}

// updateUnheld applies the arrival of a new page to the prompts.
func (t *Tab) updateUnheld(loaderID string) {
	origin := urlmatch.Origin(t.mainFrame().url)
	t.dropPrompts(func(prompt *Prompt) bool {
		// The question about an application stays open for as long as the tab stays on its site.
		return prompt.Class == SignInPrompt || (prompt.Class == AppPrompt && prompt.Origin != origin)
	})
	if loaderID != "" && loaderID == t.prompts.challengedLoader {
		const text = "a request for a user name and password (HTTP authentication)"
		t.addUnheld(Prompt{Kind: "sign-in", Class: SignInPrompt, Text: text})
	}
}

// addUnheld lists a prompt in place of any earlier one of its class.
func (t *Tab) addUnheld(prompt Prompt) {
	prompt.Shown = true
	prompt.Origin = urlmatch.Origin(t.mainFrame().url)
	prompt.hasWindow = !t.Headless
	t.dropPrompts(func(older *Prompt) bool { return older.Class == prompt.Class })
	t.prompts.open = append(t.prompts.open, &prompt)
}

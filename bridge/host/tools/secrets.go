package tools

import (
	"context"
	"regexp"

	"gateway/bridge/security/redact"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/libs/catalog"
)

// dataTools answer with data, or with what the caller's own script returns. What the caller has typed stays in those.
// ReplyFilter returns what takes the secrets out of a tool's reply.
func (c Call) ReplyFilter(tool *catalog.Entry) redact.Filter {
	scrubber := c.Secrets.Scrubber
	if tool.ReturnsData {
		return scrubber.Stored()
	}
	tabID := ""
	if tab := c.existingTab(); tab != nil && tool.OnTab {
		tabID = tab.ID()
	}
	return scrubber.ForReply(c.Session.Caller, tabID)
}

// cleanData takes the stored secrets out of extracted text, and tells the caller if there were any.
func (c Call) cleanData(text string) string {
	return c.announcingMasks(text, c.Secrets.Scrubber.Stored().Text(text))
}

// cleanJSON is cleanData for JSON.
func (c Call) cleanJSON(data []byte) []byte {
	return []byte(c.announcingMasks(string(data), string(c.Secrets.Scrubber.Stored().JSON(data))))
}

func (c Call) announcingMasks(original, clean string) string {
	if redact.HasMasked(original, clean) {
		c.Session.NotifyOnce(redact.MaskNotice)
	}
	return clean
}

// noteGivenSecret records a secret that the caller has given as an argument, and not for a field.
func (c Call) noteGivenSecret(name, value string) {
	entry := redact.Entry{Value: value, Secret: true, Names: []string{name}, Session: c.Session.Caller}
	c.Secrets.Scrubber.Note(entry)
}

// permitNearSecret asks the person about something that could read a stored secret, while one is in reach of a tab.
// what describes it. It must run in the tab's turn, so that no secret is entered between the check and the deed.
func (c Call) permitNearSecret(ctx context.Context, tab *session.Tab, what string) error {
	ctx, cancel := tab.Responsive(ctx)
	defer cancel()
	inReach, err := tab.ReachesStoredSecret(ctx)
	if !inReach {
		return err
	}
	return c.Policy.NearSecret(c.Session.Caller, what, act.PageScene(tab.Tab))
}

// permitScript is permitNearSecret for a script, unless the person's settings have had the call confirmed already.
func (c Call) permitScript(ctx context.Context, tab *session.Tab, tool *catalog.Entry, what string) error {
	if limits := c.Policy; limits.Asks(tool.Name, tool.Switch) || limits.ConfirmsInputAt(tab.URL()) {
		return nil
	}
	return c.permitNearSecret(ctx, tab, what)
}

// valueProbe matches a selector that tests part of a value attribute. Many frameworks copy a field's text there, so
// such selectors can spell a secret out.
var valueProbe = regexp.MustCompile(`(?i)\[\s*value\s*[\^*$~|]=|(?:contains|starts-with|substring)\(\s*@value`)

// permitSelectors is permitNearSecret for a call whose arguments have such a selector.
func (c Call) permitSelectors(ctx context.Context, tool *catalog.Entry, args []byte) error {
	tab := c.existingTab()
	if tab == nil || !tool.OnTab || tool.RunsScripts() || tool == catalog.Recipe.Entry || !valueProbe.Match(args) {
		return nil
	}
	return c.permitNearSecret(ctx, tab, tool.Name+" "+string(args))
}

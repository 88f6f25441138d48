package policy

import (
	"fmt"
	"slices"
	"strings"

	"gateway/libs/home"
	"gateway/libs/problem"
)

// The checks in this file return nil if their subject is allowed. Those that can require the person's confirmation
// fail with HUMAN_REQUIRED until the person has answered; see requireConfirmation.

const onlyThePersonHint = "only the person can change that, in " + home.ConfigFile

// CheckURL fails with FORBIDDEN if the browser may not go to a URL. It writes nothing to the audit log.
func (p *Policy) CheckURL(url string) error {
	reason := p.Config().Domains.Refusal(url)
	if reason == "" {
		return nil
	}
	hint := onlyThePersonHint
	if reason == reasonHostAddress || reason == reasonBrowserPage {
		hint = "open another page: no setting allows this"
	}
	return problem.New(problem.Forbidden, "%.200s is refused: %s", withoutCredentials(url), reason).Try("%s", hint)
}

// withoutCredentials removes the parts of a URL that are likely to hold a credential: the user and password, the query
// and the fragment.
func withoutCredentials(url string) string {
	if end := strings.IndexAny(url, "?#"); end >= 0 {
		url = url[:end]
	}
	match := urlAuthority.FindStringSubmatch(url)
	if match == nil || !strings.Contains(match[0], "@") {
		return url
	}
	scheme, hostAndPort, path := match[1], match[2], url[len(match[0]):]
	return scheme + "://" + hostAndPort + path
}

// CheckMemory fails with FORBIDDEN if the memory is switched off, or may not store the page at url. If url is "", it
// checks only the switch.
func (p *Policy) CheckMemory(url string) error {
	config := p.Config()
	if !config.Memory.Enabled {
		return problem.New(problem.Forbidden, "the memory is switched off").Try(onlyThePersonHint)
	}
	if config.ExcludesFromMemory(url) {
		return problem.New(problem.Forbidden, "its domain is excluded from the memory").Try(onlyThePersonHint)
	}
	return nil
}

// CheckVideo fails with RECORDING_OFF if the person has switched video recording off.
func (p *Policy) CheckVideo() error {
	if p.Config().switchFor(Recording) == switchDeny {
		return problem.New(problem.RecordingOff, "the person has switched recording off").Try(onlyThePersonHint)
	}
	return nil
}

// CheckSwitch checks one use of a feature that has a switch, such as Uploads. If the switch is set to "confirm", the
// person is shown the description.
func (p *Policy) CheckSwitch(caller Caller, switchName, description string, readPage PageStateReader) error {
	switch p.Config().switchFor(switchName) {
	case switchDeny:
		return problem.New(problem.Forbidden, "the switch for %s is off", switchName).Try(onlyThePersonHint)
	case switchConfirm:
		return p.requireConfirmation(caller, description, description, readPage)
	}
	return nil
}

// CheckTool checks a tool call against confirm.tools and the tool's switch. The switchName is "" for a tool without a
// switch, and tabID is "" for a call that uses no tab.
func (p *Policy) CheckTool(
	caller Caller,
	tool, switchName string,
	args []byte,
	tabID string,
	readPage PageStateReader,
) error {
	description := fmt.Sprintf("%s %s", tool, args)
	if tabID != "" {
		description += " in " + tabID
	}
	if p.ConfirmsTool(tool, switchName) {
		return p.requireConfirmation(caller, description, description, readPage)
	}
	return p.CheckSwitch(caller, switchName, description, readPage)
}

// ConfirmsTool reports whether every call of a tool needs the person's confirmation. A tool whose switch is off does
// not, since it is refused anyway.
func (p *Policy) ConfirmsTool(tool, switchName string) bool {
	config := p.Config()
	switch config.switchFor(switchName) {
	case switchConfirm:
		return true
	case switchDeny:
		return false
	}
	return slices.Contains(config.Confirm.Tools, tool)
}

// Action describes input that is about to be sent to a page.
type Action struct {
	// TabID is the tab that receives the input. A confirmation is valid for that tab only.
	TabID string
	// URLs are the URL of the page and, after it, that of the frame that receives the input.
	URLs []string
	// Presses are the names of the controls that the input may activate.
	Presses []string
	// Entered is what the step types, chooses or uploads. It is never shown, since it may be a password.
	Entered []string
	// Summary describes the action to the person.
	Summary string
	// ReadPage reads the values of the page's fields. A confirmation is valid for those values only.
	ReadPage PageStateReader
}

// ConfirmsActions reports whether any action can need confirmation. If none can, a caller need not build an Action.
func (p *Policy) ConfirmsActions() bool {
	confirm := p.Config().Confirm
	return len(confirm.Controls)+len(confirm.Domains) > 0
}

// CheckAction requires confirmation for an action on one of confirm.domains, or on a control whose name matches one of
// confirm.controls.
func (p *Policy) CheckAction(caller Caller, action Action) error {
	confirm := p.Config().Confirm
	onListedDomain := slices.ContainsFunc(action.URLs, func(url string) bool {
		return anyCoversURL(confirm.Domains, url)
	})
	onListedControl := slices.ContainsFunc(action.Presses, func(name string) bool {
		return hasAnyPhrase(name, confirm.Controls)
	})
	if !onListedDomain && !onListedControl {
		return nil
	}
	description := action.Summary + " on " + withoutCredentials(action.URLs[0])
	key := fmt.Sprintf("%q", []any{action.TabID, action.URLs, action.Presses, action.Entered, action.Summary})
	return p.requireConfirmation(caller, description, key, action.ReadPage)
}

// ConfirmsInputAt reports whether all input and all scripts at a URL need confirmation.
func (p *Policy) ConfirmsInputAt(url string) bool {
	return anyCoversURL(p.Config().Confirm.Domains, url)
}

// CheckSecretAccess requires confirmation, whatever the settings, for an operation that could read a stored secret out
// of a page, such as running a script there.
func (p *Policy) CheckSecretAccess(caller Caller, operation string, page PageState) error {
	description := "where it could read a stored secret, " + operation
	readPage := func() (PageState, error) { return page, nil }
	return p.requireConfirmation(caller, description, page.TabID+" "+description, readPage)
}

// CheckGrant requires confirmation, whatever the settings, for granting a page a permission.
func (p *Policy) CheckGrant(caller Caller, request string, page PageState) error {
	readPage := func() (PageState, error) { return page, nil }
	return p.requireConfirmation(caller, request, page.TabID+" "+request, readPage)
}

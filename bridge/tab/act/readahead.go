package act

import (
	"slices"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/view"
)

// An action reads the page before its first input and after its last. This file sends each of those two groups of reads
// in one round trip (see page/ahead.go). It only saves time: a read that was not sent ahead is made when it is needed.

// startWithInput lists the actions that need no further call between describing a ready target and their input.
var startWithInput = []string{"click", "dblclick", "hover", "fill", "type", "check", "uncheck"}

// readAheadOfInput sends the description of a step's target together with the reads for the baseline.
func (r *run) readAheadOfInput(s *step, target page.Ref) {
	top := target.Doc
	needsBaseline := r.before == nil && !r.dryRun && slices.Contains(startWithInput, s.Action)
	// The person's policy asks the page further questions first.
	if !needsBaseline || top.Parent() != nil || r.Authorizer.Watches() {
		return
	}
	top.SendAhead("sightedControl", target.ID)
	if top.SendSyncAhead() {
		top.SendAhead("facts")
		// If the target has to be scrolled to, the baseline is taken after that.
		top.Prepend("requireReadyTarget")
		top.SendAhead("snapshot", view.SnapshotOptions{})
	}
}

// readAheadOfReply sends the reads that follow a call's last step: those for the observer, and those for the reply.
func (r *run) readAheadOfReply(s *step) {
	isReplyNext := s.isLast && !r.unread && !r.awaits && s.errIfUnchanged == nil
	top := r.tab.Current()
	if !isReplyNext || !r.touched || r.before == nil || !r.canRead() || top != r.before.Top || top != r.inputDoc {
		return
	}
	if s.toggleBefore != "" {
		top.SendAhead("toggledNow", s.element.ID)
	}
	if s.start.alertReplies != nil {
		top.SendAhead("alerts")
	}
	top.SendAhead("facts")
	// New elements usually bring new listeners, and a snapshot that was taken without knowing those is discarded.
	if top.SendSyncAhead() && !r.changedElements {
		top.SendAhead("snapshot", view.SnapshotOptions{After: true, Screen: r.before.screenOnly})
	}
}

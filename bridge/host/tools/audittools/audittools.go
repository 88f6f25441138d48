// Package audittools has the handler of the tool that checks a page's accessibility and layout.
package audittools

import (
	"context"

	"gateway/bridge/host/tools"
	"gateway/bridge/security/redact"
	"gateway/bridge/session"
	"gateway/bridge/tab/audit"
	"gateway/bridge/tab/view"
	"gateway/libs/catalog"
)

// Tools holds the services that the handler uses.
type Tools struct {
	Tabs     *tools.Tabs
	Redactor *redact.Redactor
	Files    *tools.Files
}

// Register adds the handler to a registry.
func (t *Tools) Register(r *tools.Registry) {
	// A long page takes more time than tools.ReadingPage allows.
	tools.Handle(r.Agent, catalog.Audit, tools.OnPage(t.Tabs, t.audit))
}

func (t *Tools) audit(
	ctx context.Context,
	call tools.Call,
	tab *session.Tab,
	args catalog.AuditArgs,
) (*catalog.Audited, error) {
	ctx, cancel := tab.WhileResponsive(ctx)
	defer cancel()
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	report, verdict := view.RetryIfGone(func() (*catalog.Audited, error) {
		return audit.Run(ctx, tab.Tab, args, call.Session.CheckLoad)
	})
	if report == nil || !report.IsCut() {
		return report, verdict
	}
	whole := call.RedactWith(call.ReplyFilter(t.Redactor, catalog.Audit.Entry), report.WholeText())
	saved, err := t.Files.Save(call, "", "audit", ".txt", []byte(whole+"\n"))
	if err != nil {
		return nil, err
	}
	report.FilePath = saved.FilePath
	return report, verdict
}

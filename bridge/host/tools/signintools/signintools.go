// Package signintools has the handlers of the tools that deal with being signed in: cookies, web storage, saved
// sign-ins and stored secrets. The tools' names call a saved sign-in a context.
package signintools

import (
	"gateway/bridge/host/tools"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/secret"
	"gateway/libs/catalog"
	"gateway/libs/home"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Home    home.Dir
	Tabs    *tools.Tabs
	Policy  *policy.Policy
	Secrets *secret.Store
	Access  *tools.Access
	Files   *tools.Files
}

// Register adds the handlers to a registry.
func (t *Tools) Register(r *tools.Registry) {
	tools.Handle(r.Agent, catalog.Cookies, tools.OnResponsivePage(t.Tabs, t.cookies))
	tools.Handle(r.Agent, catalog.Storage, tools.OnResponsivePage(t.Tabs, webStorage))

	tools.Handle(r.Agent, catalog.ContextSave, tools.OnResponsivePage(t.Tabs, t.saveSignIn))
	tools.Handle(r.Agent, catalog.ContextOpen, tools.OnPage(t.Tabs, t.restoreSignIn))
	tools.Handle(r.Agent, catalog.ContextList, t.listSignIns)
	tools.Handle(r.Agent, catalog.ContextDelete, t.deleteSignIn)
	tools.Handle(r.Agent, catalog.ContextImport, t.importSignIn)
	tools.Handle(r.Agent, catalog.ContextExport, t.exportSignIn)

	tools.Handle(r.Agent, catalog.ListSecrets, t.listSecrets)
	tools.Handle(r.Person, catalog.SetSecret, t.setSecret)
	tools.Handle(r.Person, catalog.DeleteSecret, t.deleteSecret)

	tools.RecordAs(r, catalog.Cookies, recordCookies)
	tools.RecordAs(r, catalog.Storage, recordStorage)
}

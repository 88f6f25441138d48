// Package networktools has the handlers of the tools that report a tab's requests, streams, console output and
// downloads, query JSON responses, and block or mock requests.
package networktools

import (
	"gateway/bridge/host/tools"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Tabs     *tools.Tabs
	Policy   *policy.Policy
	Redactor *redact.Redactor
	Files    *tools.Files
}

// Register adds the handlers to a registry.
func (t *Tools) Register(r *tools.Registry) {
	tools.Handle(r.Agent, catalog.ConsoleLogs, consoleLogs)
	tools.Handle(r.Agent, catalog.NetworkTraffic, networkTraffic)
	tools.Handle(r.Agent, catalog.ListStreams, listStreams)
	tools.Handle(r.Agent, catalog.ClearCapture, clearCapture)
	tools.Handle(r.Agent, catalog.ExportHAR, t.exportHAR)
	tools.Handle(r.Agent, catalog.QueryJSON, queryJSON)
	tools.Handle(r.Agent, catalog.ListDownloads, listDownloads)
	tools.Handle(r.Agent, catalog.RouteRequests, tools.OnResponsivePage(t.Tabs, t.routeRequests))

	tools.RecordAs(r, catalog.RouteRequests, recordRoute)
}

// Package extracttools has the handlers of the tools that turn pages, files and sites into data. The extractors
// themselves are in the extract group; the handlers choose one, and deliver its output in pages or as a file.
//
// A new kind of extraction gets a function in extract.go, and a case in extractFrom there.
package extracttools

import (
	"gateway/bridge/host/tools"
	"gateway/bridge/memory"
	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
)

// Tools holds the services that the handlers use.
type Tools struct {
	Tabs     *tools.Tabs
	Redactor *redact.Redactor
	Access   *tools.Access
	Files    *tools.Files
	// Memory stores the pages that are read in the background.
	Memory *memory.Memory

	cache pageCache
}

// Register adds the handlers to a registry.
func (t *Tools) Register(r *tools.Registry) {
	tools.Handle(r.Agent, catalog.Extract, t.extract)
	tools.Handle(r.Agent, catalog.CollectAll, tools.OnPage(t.Tabs, t.collectAll))
	tools.Handle(r.Agent, catalog.ReadDownload, t.readDownload)

	// These read pages in background tabs, and leave the session's own tabs alone.
	tools.Handle(r.Agent, catalog.ReadURL, t.readURL)
	tools.Handle(r.Agent, catalog.LLMSurface, t.llmSurface)
	tools.Handle(r.Agent, catalog.LLMFetch, t.llmFetch)
	tools.Handle(r.Agent, catalog.SearchWeb, searchWeb)
	tools.Handle(r.Agent, catalog.DeepCrawl, t.deepCrawl)
	tools.Handle(r.Agent, catalog.Research, t.researchTopic)
	tools.Handle(r.Agent, catalog.Prerender, t.prerenderLinks)
}

package host

import (
	"crypto/rand"
	"net/http"

	"gateway/bridge/host/api"
	"gateway/bridge/host/dispatch"
	"gateway/bridge/host/hudserver"
	"gateway/bridge/host/tools"
	"gateway/bridge/host/tools/agenttools"
	"gateway/bridge/host/tools/attachtools"
	"gateway/bridge/host/tools/audittools"
	"gateway/bridge/host/tools/extracttools"
	"gateway/bridge/host/tools/healthtools"
	"gateway/bridge/host/tools/hudtools"
	"gateway/bridge/host/tools/memorytools"
	"gateway/bridge/host/tools/networktools"
	"gateway/bridge/host/tools/pagetools"
	"gateway/bridge/host/tools/perftools"
	"gateway/bridge/host/tools/persontools"
	"gateway/bridge/host/tools/recipetools"
	"gateway/bridge/host/tools/scripttools"
	"gateway/bridge/host/tools/signintools"
	"gateway/bridge/security/redact"
	"gateway/libs/home"
)

// newHost builds the services, the dispatcher, the handlers and the servers, and connects them. It starts nothing.
func newHost(dir home.Dir, redactor *redact.Redactor, apiPort, hudPort int) *host {
	h := &host{services: newServices(dir, redactor, apiPort, hudPort), stopRequests: make(chan bool, 1)}
	registry := tools.NewRegistry()
	tabs := &tools.Tabs{Supervisor: h.sessions.Supervisor, Restorer: h.sessions.Restorer}
	dispatcher := &dispatch.Dispatcher{
		Registry:   registry,
		Tabs:       tabs,
		Supervisor: h.sessions.Supervisor,
		Enforcer:   h.sessions.Enforcer,
		Policy:     h.policy,
		Secrets:    h.secrets,
		Handoff:    h.handoff,
		Classifier: &h.classifier,
	}
	h.api = &api.Server{
		Port:                apiPort,
		Token:               rand.Text(),
		PersonKey:           rand.Text(),
		Dispatcher:          dispatcher,
		PersonCalls:         registry.Person,
		Sessions:            h.sessions.Manager,
		Supervisor:          h.sessions.Supervisor,
		Policy:              h.policy,
		Redactor:            h.redactor,
		Remotes:             &h.remotes,
		PauseBackgroundJobs: h.memory.Gate.Enter,
		InUse:               h.inUse,
		Stop:                h.stop,
	}
	h.hud = hudserver.New(hudserver.Config{
		Port:       hudPort,
		Home:       h.home,
		Registry:   registry,
		Sessions:   h.sessions.Manager,
		Supervisor: h.sessions.Supervisor,
		Enforcer:   h.sessions.Enforcer,
		Policy:     h.policy,
		Secrets:    h.secrets,
		Redactor:   h.redactor,
		Handoff:    h.handoff,
		Video:      &h.video,
		Chosen:     &h.chosen,
		Extension:  &h.extension,
	})
	for _, a := range h.newAreas(tabs, dispatcher) {
		a.Register(registry)
	}
	h.extension.Handler = h.hud.ExtensionHandler()
	h.remotes.Handler = http.HandlerFunc(h.api.ServeRemote)
	h.tray.OnChoice = h.onTrayChoice
	return h
}

// area is the Tools struct of one of the packages under host/tools.
type area interface{ Register(*tools.Registry) }

// newAreas gives each area of tools the services that it uses.
func (h *host) newAreas(tabs *tools.Tabs, dispatcher tools.Dispatcher) []area {
	access := &tools.Access{Policy: h.policy, Supervisor: h.sessions.Supervisor}
	files := &tools.Files{Home: h.home, Access: access, Policy: h.policy, Redactor: h.redactor}
	backends := &agenttools.Backends{Home: h.home, Policy: h.policy, Redactor: h.redactor, Embedding: h.memory.Model()}
	person := &persontools.Tools{
		Tabs:       tabs,
		Sessions:   h.sessions.Manager,
		Supervisor: h.sessions.Supervisor,
		Enforcer:   h.sessions.Enforcer,
		Policy:     h.policy,
		Redactor:   h.redactor,
		Handoff:    h.handoff,
		Video:      &h.video,
		Tray:       &h.tray,
		NewHUDLink: h.hud.NewLink,
	}
	return []area{
		person,
		&pagetools.Tools{
			Tabs:     tabs,
			Policy:   h.policy,
			Redactor: h.redactor,
			Access:   access,
			Files:    files,
			Embedder: backends.Embedder,
		},
		&scripttools.Tools{Home: h.home, Tabs: tabs, Policy: h.policy, Memory: h.memory},
		&networktools.Tools{Tabs: tabs, Policy: h.policy, Redactor: h.redactor, Files: files},
		&audittools.Tools{Tabs: tabs, Redactor: h.redactor, Files: files},
		&perftools.Tools{Tabs: tabs, Policy: h.policy, Redactor: h.redactor, Files: files},
		&signintools.Tools{
			Home:    h.home,
			Tabs:    tabs,
			Policy:  h.policy,
			Secrets: h.secrets,
			Access:  access,
			Files:   files,
		},
		&extracttools.Tools{Tabs: tabs, Redactor: h.redactor, Access: access, Files: files, Memory: h.memory},
		&memorytools.Tools{Home: h.home, Memory: h.memory, Sessions: h.sessions.Manager, Refresh: h.refresh},
		&recipetools.Tools{
			Home:       h.home,
			Tabs:       tabs,
			Supervisor: h.sessions.Supervisor,
			Secrets:    h.secrets,
			Redactor:   h.redactor,
			Access:     access,
			Files:      files,
			Dispatcher: dispatcher,
		},
		&agenttools.Tools{
			Tabs:       tabs,
			Policy:     h.policy,
			Redactor:   h.redactor,
			Handoff:    h.handoff,
			Access:     access,
			Dispatcher: dispatcher,
			Refresh:    h.refresh,
			AskPerson:  person.AskPerson,
			Backends:   backends,
			Tasks:      &h.tasks,
			Decisions:  &h.decisions,
			Classifier: &h.classifier,
		},
		&attachtools.Tools{
			Home:       h.home,
			Sessions:   h.sessions.Manager,
			Supervisor: h.sessions.Supervisor,
			Restorer:   h.sessions.Restorer,
			Access:     access,
			Audit:      h.policy.Audit,
			Timeline:   &h.handoff.Timeline,
			Extension:  &h.extension,
			Remotes:    &h.remotes,
			Refresh:    h.refresh,
		},
		&hudtools.Tools{
			Home:      h.home,
			Tabs:      tabs,
			Enforcer:  h.sessions.Enforcer,
			Policy:    h.policy,
			Handoff:   h.handoff,
			Extension: &h.extension,
			Access:    access,
		},
		&healthtools.Tools{
			Home:       h.home,
			Supervisor: h.sessions.Supervisor,
			Enforcer:   h.sessions.Enforcer,
			Restorer:   h.sessions.Restorer,
			Policy:     h.policy,
			Secrets:    h.secrets,
			Memory:     h.memory,
			CallCounts: h.api.CallCounts,
		},
	}
}

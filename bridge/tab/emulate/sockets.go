package emulate

import (
	"github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
)

// LimitSockets applies the person's domain rules to the WebSockets of a worker that belongs to no tab.
func LimitSockets(session *cdp.Session, limits *policy.Policy) *cdp.Pending {
	return limitNetwork(session, limits, catalog.Emulation{})
}

// limitNetwork applies the person's domain rules to the WebSockets of a page or a worker, and the emulated speed to all
// its traffic. WebSockets cannot be intercepted like requests, so the denied hosts are emulated as offline.
func limitNetwork(session *cdp.Session, limits *policy.Policy, e catalog.Emulation) *cdp.Pending {
	conditions := []*network.Conditions{}
	for _, rule := range limits.Config().Domains.SocketRules() {
		matched := speedOf(e)
		matched.URLPattern = rule.Pattern
		matched.Offline = rule.Denied
		conditions = append(conditions, &matched)
	}
	if e.Network != "" {
		// The first match applies, and a condition without a pattern matches everything.
		conditions = append(conditions, new(speedOf(e)))
	}
	params := network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: conditions}
	return cdp.Post(session, network.EmulateNetworkConditionsByRule, params)
}

// RenewLimits applies the person's rules for domains and scripts to the tab again. Call it when they have changed.
func (w *Watcher) RenewLimits() {
	for _, session := range w.tab.Sessions() {
		w.applyScripts(session)
	}
	if w.Screener != nil {
		for _, session := range w.tab.Sessions() {
			w.tab.InterceptMatching(session, w.Screener.Suspects())
		}
	}
	if e := w.currentSetup().Emulation; !e.IsOffline() {
		for _, session := range append(w.tab.Sessions(), w.tab.Workers()...) {
			limitNetwork(session, w.policy, e)
		}
	}
}

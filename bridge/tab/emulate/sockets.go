package emulate

import (
	"github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/security/policy"
)

// LimitSockets applies the person's domain rules to the WebSockets of a page or a worker. WebSockets cannot be
// intercepted like requests, so the denied hosts are emulated as offline. A throughput of -1 means no throttling.
func LimitSockets(session *cdp.Session, limits *policy.Policy) *cdp.Pending {
	conditions := []*network.Conditions{}
	for _, rule := range limits.Config().Domains.SocketRules() {
		conditions = append(conditions, &network.Conditions{
			URLPattern:         rule.Pattern,
			Offline:            rule.Denied,
			DownloadThroughput: -1,
			UploadThroughput:   -1,
		})
	}
	params := network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: conditions}
	return cdp.Post(session, network.EmulateNetworkConditionsByRule, params)
}

// RenewLimits applies the person's domain rules to the tab again. Call it when those rules have changed.
func (w *Watcher) RenewLimits() {
	if w.Screener != nil {
		for _, session := range w.tab.Sessions() {
			w.tab.InterceptMatching(session, w.Screener.Suspects())
		}
	}
	if !w.currentSetup().Emulation.IsOffline() {
		for _, session := range append(w.tab.Sessions(), w.tab.Workers()...) {
			LimitSockets(session, w.policy)
		}
	}
}

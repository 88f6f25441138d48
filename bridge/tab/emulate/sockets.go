package emulate

import (
	"github.com/chromedp/cdproto/network"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/security/policy"
)

// LimitSockets holds a page's or a worker's WebSockets to the domain rules, by putting the hosts that they deny offline.
func LimitSockets(session *cdp.Session, limits *policy.Policy) *cdp.Pending {
	conditions := []*network.Conditions{}
	for _, rule := range limits.Config().Domains.Sockets() {
		conditions = append(
			conditions,
			&network.Conditions{
				URLPattern:         rule.Pattern,
				Offline:            rule.Denied,
				DownloadThroughput: -1,
				UploadThroughput:   -1,
			},
		)
	}
	return cdp.Post(
		session,
		network.EmulateNetworkConditionsByRule,
		network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: conditions},
	)
}

// RenewLimits is for when the domain rules have changed.
func (w *Watcher) RenewLimits() {
	for _, session := range w.tab.Sessions() {
		if w.Screener != nil {
			w.tab.Screen(session, w.Screener.Suspects())
		}
	}
	if !w.current().Emulation.IsOffline() {
		for _, session := range append(w.tab.Sessions(), w.tab.Workers()...) {
			LimitSockets(session, w.limits)
		}
	}
}

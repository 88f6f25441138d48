package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

const (
	attachedClicksPerRound = 30
	// viaPipe is the baseline connection: a pipe to a browser that Gateway has started itself.
	viaPipe = "pipe"
)

// attach times a click, until its effect has been read, over each kind of connection to a browser.
func (b *bench) attach(ctx context.Context) error {
	printHeader("A click in the person's browser", "way", "ms", "over the pipe's")
	times := samples{}
	for _, via := range []string{viaPipe, catalog.ViaCDP, catalog.ViaExtension} {
		g := b.newCLI(newRunner(ctx))
		err := b.timeClicksVia(g, via, times)
		g.stop()
		if err := cmp.Or(err, g.err); err != nil {
			return err
		}
		printRow(via, figure(times.median(via)), ratio(times.median(via), times.median(viaPipe)))
	}
	return nil
}

// timeClicksVia connects Gateway to a browser, and adds the times of its clicks under the name via.
func (b *bench) timeClicksVia(g *gatewayCLI, via string, times samples) error {
	var pairing catalog.Attached
	var browserFlags []string
	if via == catalog.ViaExtension {
		reply := g.gw("browser", "attach", "--extension", "--json")
		g.check(json.Unmarshal([]byte(reply), &pairing) == nil, "attach has given no JSON")
		browserFlags = []string{"--load-extension=" + pairing.Folder}
	}
	if via != viaPipe {
		profile := filepath.Join(g.folder, "theirs")
		browser, err := browsertest.StartPersonsBrowser(g.ctx, b.browser, profile, browserFlags...)
		if err != nil {
			return err
		}
		defer browser.Close()
		switch via {
		case catalog.ViaCDP:
			g.gw("browser", "attach", browser.Address)
		case catalog.ViaExtension:
			panel, err := browser.Pair(g.ctx, pairing.Link)
			if err != nil {
				return err
			}
			// While the side panel is open, the host makes a thumbnail after every call.
			panel.Start("Page.close", struct{}{})
		}
	}
	g.open(b.site.URL + "/buttons")
	for i := range attachedClicksPerRound * b.rounds {
		var reply string
		times.add(via, timed(func() { reply = g.gw("act", "click", "--name", "Now") }))
		g.check(strings.Contains(reply, fmt.Sprint("Now ", i+1)), "the click has answered %q", reply)
	}
	return nil
}

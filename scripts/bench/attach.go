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

const attachedClicks = 30

// attach times a click until its effect is read, over each way to a browser.
func (b *bench) attach(ctx context.Context) error {
	printHeader("A click in the person's browser", "way", "ms", "over the pipe's")
	times := samples{}
	for _, way := range []string{"pipe", catalog.ViaCDP, catalog.ViaExtension} {
		s := b.shell(newRunner(ctx))
		err := b.clickBy(s, way, times)
		s.stop()
		if cmp.Or(err, s.err) != nil {
			return cmp.Or(err, s.err)
		}
		printRow(way, figure(times.median(way)), fmt.Sprintf("%.2f", times.median(way)/times.median("pipe")))
	}
	return nil
}

func (b *bench) clickBy(s *shell, way string, times samples) error {
	var offer catalog.Attached
	var flags []string
	if way == catalog.ViaExtension {
		s.check(
			json.Unmarshal([]byte(s.gw("browser", "attach", "--extension", "--json")), &offer) == nil,
			"attach has given no JSON",
		)
		flags = []string{"--load-extension=" + offer.Folder}
	}
	if way != "pipe" {
		theirs, err := browsertest.StartPersonsBrowser(s.ctx, b.browser, filepath.Join(s.folder, "theirs"), flags...)
		if err != nil {
			return err
		}
		defer theirs.Close()
		if way == catalog.ViaCDP {
			s.gw("browser", "attach", theirs.Address)
		} else if panel, err := theirs.Pair(s.ctx, offer.Link); err != nil {
			return err
		} else {
			// An open panel has a thumbnail made of every call.
			panel.Start("Page.close", struct{}{})
		}
	}
	s.open(b.site.URL + "/buttons")
	for i := range attachedClicks * b.rounds {
		var reply string
		times.add(way, timed(func() { reply = s.gw("act", "click", "--name", "Now") }))
		s.check(strings.Contains(reply, fmt.Sprint("Now ", i+1)), "the click has answered %q", reply)
	}
	return nil
}

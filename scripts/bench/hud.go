package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	watchTime      = 10 * time.Second
	recordedFrames = 10_000
)

// hud measures the live picture, in a second browser on the same machine, and a long recording.
func (b *bench) hud(ctx context.Context) error {
	agent := b.shell(newRunner(ctx))
	person := b.shell(newRunner(ctx))
	clicks := func() float64 {
		agent.open(b.site.URL + "/buttons")
		time.Sleep(warmUp)
		taken := samples{}
		for range 10 * b.rounds {
			taken.add("", timed(func() { agent.gw("act", "click", "--name", "Now") }))
		}
		return taken.median("")
	}
	printHeader("The HUD", "", "measured")
	printRow("click with nobody watching, ms", figure(clicks()))
	person.open(strings.TrimSpace(agent.gw("browser", "hud", "--no-open")))
	printRow("click while it is watched, ms", figure(clicks()))

	agent.open(b.site.URL + "/moving")
	drawn := func() float64 {
		count, err := strconv.ParseFloat(
			strings.TrimSpace(person.gw("browser", "eval", `Number(document.querySelector("canvas").dataset.frames)`)),
			64,
		)
		person.check(err == nil, "%v", err)
		return count
	}
	time.Sleep(warmUp)
	var frames float64
	millis := timed(func() {
		before := drawn()
		time.Sleep(watchTime)
		frames = drawn() - before
	})
	printRow("frames drawn a second, target 15", figure(frames/millis*1000))
	person.stop()
	agent.record()
	agent.stop()
	return errors.Join(agent.err, person.err)
}

// record adds frames to a video as fast as they can be encoded, until there are enough.
func (s *shell) record() {
	printHeader("A long recording", "seconds", "host memory, MiB", "browser memory, MiB")
	s.gw("record", "start", "--interval", "10ms", "--fps", "10")
	var list catalog.Recordings
	err := json.Unmarshal([]byte(s.gw("record", "list", "--json")), &list)
	s.check(err == nil, "%v", err)
	for began, played := time.Now(), 0.0; s.err == nil && played*10 < recordedFrames; {
		time.Sleep(30 * time.Second)
		own, browser := family(s.pids())
		printRow(figure(time.Since(began).Seconds()), figures(residentMiB(own), sharedOutMiB(browser))...)
		played, err = strconv.ParseFloat(
			strings.TrimSpace(
				s.run(
					"ffprobe",
					"-v",
					"quiet",
					"-show_entries",
					"format=duration",
					"-of",
					"csv=p=0",
					list.Recordings[0].Path,
				),
			),
			64,
		)
		s.check(
			err == nil && strings.Contains(s.gw("record", "list"), "· recording"),
			"the recording has broken off: %v",
			err,
		)
	}
	var made catalog.Recorded
	err = json.Unmarshal([]byte(s.gw("record", "stop", "--json")), &made)
	s.check(err == nil, "%v", err)
	fmt.Printf("\nIt has %s frames, in %s.\n", figure(float64(made.Frames)), textfmt.Size(made.Bytes))
}

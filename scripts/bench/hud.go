package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	// watchTime is how long the HUD's frames are counted.
	watchTime = 10 * time.Second
	// The long recording runs until it has recordedFrames frames, and is sampled at recordingSampleInterval.
	recordedFrames          = 10_000
	recordingFPS            = 10
	recordingSampleInterval = 30 * time.Second
)

// hud measures how much the HUD slows an agent's clicks, the HUD's frame rate, and the memory use of a long
// recording. The HUD runs in a second browser on the same machine.
func (b *bench) hud(ctx context.Context) error {
	agent := b.newCLI(newRunner(ctx))
	person := b.newCLI(newRunner(ctx))
	printHeader("The HUD", "", "measured")
	printFigures("click with nobody watching, ms", b.medianClickMillis(agent))
	link := strings.TrimSpace(agent.gw("browser", "hud", "--no-open"))
	person.open(link)
	printFigures("click while it is watched, ms", b.medianClickMillis(agent))

	agent.open(b.site.URL + "/moving")
	time.Sleep(warmUpTime)
	var frames float64
	millis := timed(func() {
		before := framesDrawn(person)
		time.Sleep(watchTime)
		frames = framesDrawn(person) - before
	})
	printFigures("frames drawn a second, target 15", frames/millis*1000)
	person.stop()
	measureLongRecording(agent)
	agent.stop()
	return errors.Join(agent.err, person.err)
}

func (b *bench) medianClickMillis(g *gatewayCLI) float64 {
	g.open(b.site.URL + "/buttons")
	time.Sleep(warmUpTime)
	times := samples{}
	for range 10 * b.rounds {
		times.add(clickRow, timed(func() { g.gw("act", "click", "--name", "Now") }))
	}
	return times.median(clickRow)
}

// framesDrawn returns how many frames have been drawn by the HUD that is open in g's browser.
func framesDrawn(g *gatewayCLI) float64 {
	reply := g.gw("browser", "eval", `Number(document.querySelector("canvas").dataset.frames)`)
	count, err := strconv.ParseFloat(strings.TrimSpace(reply), 64)
	g.checkError(err)
	return count
}

// measureLongRecording records frames as fast as they can be encoded, and prints the memory use as the video grows.
func measureLongRecording(g *gatewayCLI) {
	printHeader("A long recording", "seconds", "host memory, MiB", "browser memory, MiB")
	g.gw("record", "start", "--interval", "10ms", "--fps", strconv.Itoa(recordingFPS))
	var list catalog.Recordings
	g.decode(g.gw("record", "list", "--json"), &list)
	began := time.Now()
	frames := 0.0
	for g.err == nil && frames < recordedFrames {
		time.Sleep(recordingSampleInterval)
		own, browser := processTree(g.pids())
		printFigures(figure(time.Since(began).Seconds()), residentMiB(own), proportionalMiB(browser))
		seconds, err := videoSeconds(g.runner, list.Recordings[0].Path)
		isRecording := err == nil && strings.Contains(g.gw("record", "list"), "· recording")
		g.check(isRecording, "the recording has broken off: %v", err)
		frames = seconds * recordingFPS
	}
	var video catalog.Recorded
	g.decode(g.gw("record", "stop", "--json"), &video)
	fmt.Printf("\nIt has %s frames, in %s.\n", figure(float64(video.Frames)), textfmt.Size(video.Bytes))
}

// videoSeconds asks ffprobe for a video's playing time.
func videoSeconds(r *runner, path string) (float64, error) {
	output := r.run("ffprobe", "-v", "quiet", "-show_entries", "format=duration", "-of", "csv=p=0", path)
	return strconv.ParseFloat(strings.TrimSpace(output), 64)
}

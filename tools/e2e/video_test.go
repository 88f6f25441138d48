//go:build unix

package e2e

import (
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/browsertest"
	"gateway/libs/catalog"
)

type videoInfo struct {
	codec   string
	frames  int
	seconds float64
}

// ffprobe decodes a whole video.
func (u *user) ffprobe(path string) videoInfo {
	u.Helper()
	_, missing := exec.LookPath("ffprobe")
	browsertest.Need(u.T, "ffmpeg", missing)
	var found struct {
		Streams []struct {
			Codec  string `json:"codec_name"`
			Frames int    `json:"nb_read_frames,string"`
		}
		Format struct {
			Duration float64 `json:",string"`
		}
	}
	got := u.finish(u.command("ffprobe", "-v", "error", "-count_frames", "-show_entries",
		"stream=codec_name,nb_read_frames:format=duration", "-of", "json", path), "")
	err := json.Unmarshal([]byte(got.stdout), &found)
	if err != nil || got.status != 0 || len(found.Streams) != 1 {
		u.Fatalf("ffprobe cannot read %s: %v", path, err)
	}
	return videoInfo{found.Streams[0].Codec, found.Streams[0].Frames, found.Format.Duration}
}

// colours lists the successive colours of the middle of a video: "red", "blue", "white", or "" for any other.
func (u *user) colours(path string) (names []string) {
	ffmpeg := exec.Command("ffmpeg", "-v", "quiet", "-i", path, "-vf", "crop=60:60,scale=1:1", "-f", "rawvideo",
		"-pix_fmt", "rgb24", "-")
	pixels, _ := ffmpeg.Output()
	type fullChannels struct{ red, green, blue bool }
	known := map[fullChannels]string{
		{red: true}:                          "red",
		{blue: true}:                         "blue",
		{red: true, green: true, blue: true}: "white",
	}
	for pixel := range slices.Chunk(pixels, 3) {
		full := fullChannels{pixel[0] > 235, pixel[1] > 235, pixel[2] > 235}
		names = append(names, known[full])
	}
	return slices.Compact(names)
}

func (u *user) awaitColour(path, name string) {
	u.Helper()
	u.ffprobe(path)
	browsertest.Eventually(u.T, name+" in the video", func() bool { return slices.Contains(u.colours(path), name) })
}

// startRecording starts a video, and returns its path.
func (u *user) startRecording(flags string) (path string) {
	u.Helper()
	started := decode[catalog.RecordStarted](u, "record start "+flags)
	if !started.OK {
		u.FailNow()
	}
	return filepath.Join(started.Config.OutputDir, started.Filename)
}

func TestATimelapseFollowsTheSession(t *testing.T) {
	u := newUser(t)
	u.refused("RECORDING_FAILED", "record stop")
	u.refused("BAD_REQUEST", "record start --fps 0")
	u.refused("BAD_REQUEST", "record start --realtime --interval 1s")
	u.open(`<body style="background:red">`)
	path := u.startRecording("--interval 200ms --fps 25 --name '../my tour'")
	u.has(path, "recordings/", "_my-tour.webm")
	u.refused("RECORDING_FAILED", "record start")
	u.has(u.do("record list"), filepath.Base(path), "· recording")
	tabs := decode[catalog.Tabs](u, "browser tabs").Tabs
	if len(tabs) != 1 {
		t.Errorf("the encoder shows among %v", tabs)
	}
	u.do("browser open --new-tab", u.site.Page(`<body style="background:blue">`))
	u.awaitColour(path, "blue")
	// A click is drawn as a ring, which makes the middle none of the named colours.
	u.do("act click 640,400")
	browsertest.Eventually(t, "the click in the video", func() bool {
		seen := u.colours(path)
		return slices.Contains(seen[slices.Index(seen, "blue"):], "")
	})
	made := decode[catalog.Recorded](u, "record stop")
	got := u.ffprobe(made.Path)
	lengthFitsFrames := math.Abs(got.seconds-float64(made.Frames)/25) <= 0.002
	maxFrames := int(made.DurationMs/200) + 2
	if got.codec != "vp9" || got.frames != made.Frames || !lengthFitsFrames || made.Frames > maxFrames {
		t.Errorf("ffprobe finds %+v in %+v", got, made)
	}
	u.equal(u.colours(path)[0], "red")
}

func TestARealTimeVideoLastsAsLongAsItTook(t *testing.T) {
	u := newUser(t)
	u.open(`<body style="background:red">`)
	path := u.startRecording("--realtime --fps 5")
	u.eval(`document.body.style.background = "blue"`)
	u.awaitColour(path, "blue")
	made := decode[catalog.Recorded](u, "record stop")
	// The video ends one frame after its last picture, and encoding that picture takes some time.
	got := u.ffprobe(path)
	minSeconds := float64(made.Frames-2) / 5
	maxSeconds := float64(made.DurationMs)/1000 + 0.21
	matchesReply := got.frames == made.Frames && math.Abs(got.seconds-made.VideoSeconds) <= 0.002
	if !matchesReply || got.seconds < minSeconds || got.seconds > maxSeconds {
		t.Errorf("ffprobe finds %+v in %+v", got, made)
	}
}

func TestACrashLeavesAVideoThatPlays(t *testing.T) {
	t.Parallel()
	for _, victim := range []string{"the host", "the browser"} {
		t.Run(victim, func(t *testing.T) {
			u := newHostOwner(t)
			u.open(`<body style="background:red">`)
			path := u.startRecording("--interval 100ms --fps 10")
			u.eval(`document.body.style.background = "blue"`)
			u.awaitColour(path, "blue")
			killers[victim](u)
			u.do("observe")
			u.refused("RECORDING_FAILED", "record stop")
			got := u.ffprobe(path)
			if got.frames < 2 || math.Abs(got.seconds-float64(got.frames)/10) > 0.101 {
				t.Errorf("ffprobe finds %+v", got)
			}
			u.startRecording("")
		})
	}
}

func TestThePersonsSwitchHidesRecording(t *testing.T) {
	u := newHostOwner(t)
	c := u.connectMCP()
	listed := func() (names string) {
		for tool, err := range c.session.Tools(t.Context(), nil) {
			if err != nil {
				t.Fatal(err)
			}
			names += " " + tool.Name
		}
		return names
	}
	u.has(listed(), "record_start")
	path := u.startRecording("--interval 100ms")
	u.configure("switches.recording = 'deny'")
	for _, line := range []string{"record start", "record stop", "record list"} {
		u.refused("RECORDING_TOOLS_DISABLED", line)
	}
	c.mustCall("list_tabs", nil)
	browsertest.Eventually(t, "the tools going", func() bool { return !strings.Contains(listed(), "record") })
	u.equal(u.ffprobe(path).codec, "vp9")

	// The person may still record for themselves.
	p := u.openHUD()
	p.press("Recordings")
	p.press("Record a timelapse")
	p.press("Stop recording")
	p.sees("Record in real time")
	p.do("act click --name Play --nth 1")
	browsertest.Eventually(t,
		"the video playing", func() bool { return p.eval(`document.querySelector("video").videoWidth`) == "1280" })
	files, _ := os.ReadDir(filepath.Dir(path))
	if len(files) != 2 {
		t.Errorf("there are %v", files)
	}
}

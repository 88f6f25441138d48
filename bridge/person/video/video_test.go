package video

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/at-wat/ebml-go"
	"github.com/at-wat/ebml-go/webm"

	"gateway/bridge/tab/screencast"
)

func TestVideoSize(t *testing.T) {
	jpeg := []byte("picture")
	for _, tc := range []struct {
		name          string
		frame         screencast.Frame
		width, height int
	}{
		{"no picture yet", screencast.Frame{}, 1280, 800},
		{"odd sides become even", screencast.Frame{JPEG: jpeg, Width: 801, Height: 599}, 802, 600},
		{"too wide", screencast.Frame{JPEG: jpeg, Width: 2560, Height: 1440}, 1280, 720},
		{"too tall", screencast.Frame{JPEG: jpeg, Width: 400, Height: 2560}, 200, 1280},
		{"a sliver", screencast.Frame{JPEG: jpeg, Width: 5000, Height: 1}, 1280, 2},
	} {
		if width, height := videoSize(tc.frame); width != tc.width || height != tc.height {
			t.Errorf("%s: size = %dx%d, want %dx%d", tc.name, width, height, tc.width, tc.height)
		}
	}
}

func TestFileNamesAreSafeAndUnique(t *testing.T) {
	folder := t.TempDir()
	now := time.Date(2026, 3, 4, 5, 6, 7, 0, time.UTC)
	for _, tc := range []struct{ name, want string }{
		{"", "2026-03-04_05-06-07.webm"},
		{"../my demo!", "2026-03-04_05-06-07_my-demo.webm"},
		{"my demo", "2026-03-04_05-06-07_my-demo-2.webm"},
		{"my/demo", "2026-03-04_05-06-07_my-demo-3.webm"},
	} {
		file, err := createFile(folder, tc.name, now)
		if err != nil {
			t.Fatal(err)
		}
		file.Close()
		if want := filepath.Join(folder, tc.want); file.Name() != want {
			t.Errorf("createFile(%q) made %s, want %s", tc.name, file.Name(), want)
		}
	}
}

func parseWebM(t *testing.T, path string) (data []byte, segment webm.Segment) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var parsed struct {
		EBML    webm.EBMLHeader
		Segment webm.Segment
	}
	if err := ebml.Unmarshal(bytes.NewReader(data), &parsed); err != nil {
		t.Fatalf("the file does not parse: %v", err)
	}
	if parsed.EBML.DocType != "webm" {
		t.Fatalf("document type = %q, want webm", parsed.EBML.DocType)
	}
	return data, parsed.Segment
}

func TestTheFileIsCompleteAfterEveryFrame(t *testing.T) {
	out, err := createFile(t.TempDir(), "", time.Now())
	if err != nil {
		t.Fatal(err)
	}
	file := &webmFile{File: out, width: 640, height: 480}
	const frameDuration = 100 * time.Millisecond
	for i := range 3 {
		start := time.Duration(i) * frameDuration
		frame := encodedFrame{Data: []byte{byte(i)}, Key: i != 1}
		if err := file.addFrame(frame, start, start+frameDuration); err != nil {
			t.Fatal(err)
		}
		_, segment := parseWebM(t, file.Name())
		if len(segment.Cluster) != i+1 || int(segment.Info.Duration) != (i+1)*100 {
			t.Errorf("after frame %d: %d clusters and %v ms", i, len(segment.Cluster), segment.Info.Duration)
		}
	}
	if err := file.finish(); err != nil {
		t.Fatal(err)
	}

	data, segment := parseWebM(t, file.Name())
	content := data[file.segmentOffset:]
	if !bytes.HasPrefix(content[segment.SeekHead.Seek[0].SeekPosition:], []byte(cuesID)) {
		t.Error("the seek head does not point at the cues")
	}
	if len(segment.Cues.CuePoint) != 2 {
		t.Fatalf("%d cues, want one for each of the 2 key frames", len(segment.Cues.CuePoint))
	}
	const clusterID = "\x1f\x43\xb6\x75"
	for _, cue := range segment.Cues.CuePoint {
		if !bytes.HasPrefix(content[cue.CueTrackPositions[0].CueClusterPosition:], []byte(clusterID)) {
			t.Errorf("the cue at %d ms does not point at a cluster", cue.CueTime)
		}
	}
}

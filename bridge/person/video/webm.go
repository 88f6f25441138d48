package video

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"time"

	"github.com/at-wat/ebml-go"
	"github.com/at-wat/ebml-go/webm"
)

// webmFile writes a WebM file that is playable after every frame, so that a crash loses nothing. Each frame is a
// cluster of its own, and after each frame the header is rewritten with the new duration.
type webmFile struct {
	*os.File
	width, height int
	// frameDuration is set if all frames are equally long.
	frameDuration time.Duration

	size int64
	// segmentOffset is where the segment's content starts. Positions in the index are relative to it.
	segmentOffset int64
	duration      time.Duration
	// cues is the index of key frames, by which players seek.
	cues webm.Cues
}

const (
	// segmentStart opens a segment of unknown size, which runs to the end of the file.
	segmentStart = "\x18\x53\x80\x67\x01\xff\xff\xff\xff\xff\xff\xff"
	cuesID       = "\x1c\x53\xbb\x6b"
	voidID       = 0xec
	// seekHeadSize is the space that the header reserves for the position of the cues.
	seekHeadSize = 48
)

func marshal(value any) []byte {
	var out bytes.Buffer
	_ = ebml.Marshal(value, &out) // The library's own types always encode.
	return out.Bytes()
}

// header returns everything before the first cluster. cuesOffset is 0 until the cues have been written. The header's
// size is always the same, so that it can be rewritten in place.
func (f *webmFile) header(cuesOffset int64) []byte {
	start := marshal(&struct{ EBML webm.EBMLHeader }{*webm.DefaultEBMLHeader})
	start = append(start, segmentStart...)
	f.segmentOffset = int64(len(start))

	var seekHead []byte
	if cuesOffset > 0 {
		seek := webm.Seek{SeekID: []byte(cuesID), SeekPosition: uint64(cuesOffset - f.segmentOffset)}
		seekHead = marshal(&struct{ SeekHead webm.SeekHead }{webm.SeekHead{Seek: []webm.Seek{seek}}})
	}
	// A Void element fills the rest of the reserved space. Its ID and its size take a byte each.
	spare := seekHeadSize - len(seekHead) - 2
	padding := append([]byte{voidID, 0x80 | byte(spare)}, make([]byte, spare)...)

	var description struct {
		Info   webm.Info
		Tracks webm.Tracks
	}
	description.Info = webm.Info{
		TimecodeScale: uint64(time.Millisecond),
		MuxingApp:     "Gateway",
		WritingApp:    "Gateway",
		Duration:      max(f.duration.Seconds()*1000, 1),
	}
	description.Tracks.TrackEntry = []webm.TrackEntry{{
		TrackNumber:     1,
		TrackUID:        1,
		CodecID:         "V_VP9",
		TrackType:       1,
		DefaultDuration: uint64(f.frameDuration),
		Video:           &webm.Video{PixelWidth: uint64(f.width), PixelHeight: uint64(f.height)},
	}}
	return slices.Concat(start, seekHead, padding, marshal(&description))
}

// addFrame appends a frame that is shown from start to end.
func (f *webmFile) addFrame(frame encodedFrame, start, end time.Duration) error {
	f.size = max(f.size, int64(len(f.header(0))))
	timecode := uint64(start.Round(time.Millisecond).Milliseconds())
	block := ebml.Block{TrackNumber: 1, Keyframe: frame.Key, Data: [][]byte{frame.Data}}
	cluster := webm.Cluster{Timecode: timecode, SimpleBlock: []ebml.Block{block}}
	data := marshal(&struct{ Cluster webm.Cluster }{cluster})
	if _, err := f.WriteAt(data, f.size); err != nil {
		return err
	}
	if frame.Key {
		position := webm.CueTrackPosition{CueTrack: 1, CueClusterPosition: uint64(f.size - f.segmentOffset)}
		cue := webm.CuePoint{CueTime: timecode, CueTrackPositions: []webm.CueTrackPosition{position}}
		f.cues.CuePoint = append(f.cues.CuePoint, cue)
	}
	f.size += int64(len(data))
	f.duration = end
	_, err := f.WriteAt(f.header(0), 0)
	return err
}

// finish appends the cues and closes the file. If the disk has no room for the cues, the file plays without them.
func (f *webmFile) finish() error {
	cues := marshal(&struct{ Cues webm.Cues }{f.cues})
	if _, err := f.WriteAt(cues, f.size); err == nil {
		_, _ = f.WriteAt(f.header(f.size), 0) // Rewriting the header needs no more disk space.
		f.size += int64(len(cues))
	}
	truncateErr := f.Truncate(f.size)
	syncErr := f.Sync()
	closeErr := f.Close()
	return cmp.Or(truncateErr, syncErr, closeErr)
}

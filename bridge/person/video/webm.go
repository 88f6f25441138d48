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

// file is a WebM that is whole after every frame: each is a cluster of its own, and the header is then written again with the new duration.
type file struct {
	*os.File
	width, height int
	// frameTime is set if all frames are equally long.
	frameTime time.Duration

	size, segmentAt int64
	length          time.Duration
	cues            webm.Cues
}

const (
	// A segment of unknown size, which runs to the file's end.
	segmentStart = "\x18\x53\x80\x67\x01\xff\xff\xff\xff\xff\xff\xff"
	cuesID       = "\x1c\x53\xbb\x6b"
	voidID       = 0xec
	seekRoom     = 48
)

func marshal(value any) []byte {
	var out bytes.Buffer
	_ = ebml.Marshal(value, &out) // The types are the library's own.
	return out.Bytes()
}

// header has one size, with or without the place of the cues.
func (f *file) header(cuesAt int64) []byte {
	head := marshal(&struct {
		Header webm.EBMLHeader `ebml:"EBML"`
	}{*webm.DefaultEBMLHeader})
	head = append(head, segmentStart...)
	var seek []byte
	f.segmentAt = int64(len(head))
	if cuesAt > 0 {
		seek = marshal(
			&struct{ SeekHead webm.SeekHead }{
				webm.SeekHead{Seek: []webm.Seek{{SeekID: []byte(cuesID), SeekPosition: uint64(cuesAt - f.segmentAt)}}},
			},
		)
	}
	spare := seekRoom - len(seek) - 2
	return slices.Concat(head, seek, []byte{voidID, 0x80 | byte(spare)}, make([]byte, spare), marshal(&struct {
		Info   webm.Info
		Tracks webm.Tracks
	}{
		webm.Info{
			TimecodeScale: uint64(time.Millisecond),
			MuxingApp:     "Gateway",
			WritingApp:    "Gateway",
			Duration:      max(f.length.Seconds()*1000, 1),
		},
		webm.Tracks{TrackEntry: []webm.TrackEntry{
			{
				TrackNumber:     1,
				TrackUID:        1,
				CodecID:         "V_VP9",
				TrackType:       1,
				DefaultDuration: uint64(f.frameTime),
				Video:           &webm.Video{PixelWidth: uint64(f.width), PixelHeight: uint64(f.height)},
			},
		}},
	}))
}

// add writes a frame that shows from one time until another.
func (f *file) add(frame chunk, from, until time.Duration) error {
	f.size = max(f.size, int64(len(f.header(0))))
	at := uint64(from.Round(time.Millisecond).Milliseconds())
	cluster := marshal(
		&struct{ Cluster webm.Cluster }{
			webm.Cluster{
				Timecode:    at,
				SimpleBlock: []ebml.Block{{TrackNumber: 1, Keyframe: frame.Key, Data: [][]byte{frame.Data}}},
			},
		},
	)
	if _, err := f.WriteAt(cluster, f.size); err != nil {
		return err
	}
	if frame.Key {
		f.cues.CuePoint = append(
			f.cues.CuePoint,
			webm.CuePoint{
				CueTime: at,
				CueTrackPositions: []webm.CueTrackPosition{
					{CueTrack: 1, CueClusterPosition: uint64(f.size - f.segmentAt)},
				},
			},
		)
	}
	f.size = f.size + int64(len(cluster))
	f.length = until
	_, err := f.WriteAt(f.header(0), 0)
	return err
}

// finish adds the index that players seek by. If there is no room for that, the file is whole without it.
func (f *file) finish() error {
	cues := marshal(&struct{ Cues webm.Cues }{f.cues})
	if _, err := f.WriteAt(cues, f.size); err == nil {
		_, _ = f.WriteAt(f.header(f.size), 0) // It takes no more room.
		f.size += int64(len(cues))
	}
	return cmp.Or(f.Truncate(f.size), f.Sync(), f.Close())
}

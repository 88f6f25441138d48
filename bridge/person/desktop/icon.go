//go:build linux || windows

package desktop

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"math"
	"runtime"

	"fyne.io/systray"
)

// ServeTray shows the icon until its input closes, and writes each choice as a line.
func ServeTray(in io.Reader, out io.Writer) {
	systray.Run(func() {
		systray.SetIcon(icon())
		systray.SetTitle("Gateway")
		systray.SetTooltip("Gateway")
		for _, item := range [][2]string{{ChoseHUD, "Open the HUD"}, {ChoseQuit, "Stop Gateway"}} {
			clicks := systray.AddMenuItem(item[1], "").ClickedCh
			go func() {
				for range clicks {
					fmt.Fprintln(out, item[0])
				}
			}()
		}
		// The first line says that it is there.
		fmt.Fprintln(out)
		_, _ = io.Copy(io.Discard, in) // Any end of it will do.
		systray.Quit()
	}, nil)
}

// icon draws the HUD's arch.
func icon() []byte {
	const side = 32
	picture := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side - 3 {
		for x := range side {
			off := math.Abs(math.Hypot(float64(x)-15.5, min(float64(y)-15.5, 0)) - 9.5)
			picture.SetNRGBA(x, y, color.NRGBA{R: 0x1f, G: 0xa8, B: 0x97, A: uint8(255 * max(0, min(1, 3.5-off)))})
		}
	}
	var data bytes.Buffer
	_ = png.Encode(&data, picture)
	if runtime.GOOS != "windows" { // Writing to memory cannot fail.
		return data.Bytes()
	}
	// An ICO file with the PNG as its one image.
	header := binary.LittleEndian.AppendUint32(
		[]byte{0, 0, 1, 0, 1, 0, side, side, 0, 0, 1, 0, 32, 0},
		uint32(data.Len()),
	)
	return append(binary.LittleEndian.AppendUint32(header, 22), data.Bytes()...)
}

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

// ServeTray shows the tray icon until in is closed. It writes an empty line to out once the icon is there, and then a
// line for each menu choice. It runs in a child process of the host: see TrayCommand.
func ServeTray(in io.Reader, out io.Writer) {
	addItem := func(choice, label string) {
		clicks := systray.AddMenuItem(label, "").ClickedCh
		go func() {
			for range clicks {
				fmt.Fprintln(out, choice)
			}
		}()
	}
	systray.Run(func() {
		systray.SetIcon(icon())
		systray.SetTitle("Gateway")
		systray.SetTooltip("Gateway")
		addItem(ChoiceHUD, "Open the HUD")
		addItem(ChoiceQuit, "Stop Gateway")
		fmt.Fprintln(out)
		_, _ = io.Copy(io.Discard, in) // An error ends the wait, as end of file does.
		systray.Quit()
	}, nil)
}

const iconSize = 32

// icon returns the HUD's logo in the format that the platform's tray takes: ICO on Windows, and otherwise PNG.
func icon() []byte {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, drawArch()) // Writing to memory cannot fail.
	if runtime.GOOS == "windows" {
		return wrapInICO(encoded.Bytes())
	}
	return encoded.Bytes()
}

// drawArch draws the logo: a half circle on two straight legs.
func drawArch() image.Image {
	const centre, radius, halfStroke = 15.5, 9.5, 3.5
	picture := image.NewNRGBA(image.Rect(0, 0, iconSize, iconSize))
	for y := range iconSize - 3 {
		for x := range iconSize {
			// Below the centre only the horizontal distance counts, which makes the legs straight.
			fromCentre := math.Hypot(float64(x)-centre, min(float64(y)-centre, 0))
			opacity := max(0, min(1, halfStroke-math.Abs(fromCentre-radius)))
			picture.SetNRGBA(x, y, color.NRGBA{R: 0x1f, G: 0xa8, B: 0x97, A: uint8(255 * opacity)})
		}
	}
	return picture
}

// wrapInICO returns an ICO file whose only image is the given PNG.
func wrapInICO(pngData []byte) []byte {
	const headerSize = 22
	file := []byte{0, 0, 1, 0, 1, 0, iconSize, iconSize, 0, 0, 1, 0, 32, 0}
	file = binary.LittleEndian.AppendUint32(file, uint32(len(pngData)))
	file = binary.LittleEndian.AppendUint32(file, headerSize)
	return append(file, pngData...)
}

package e2e

import (
	"testing"
)

// picture is the address of an image that has no content.
const picture = `data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>`

func TestGraphicsAndTreesAreInTheView(t *testing.T) {
	each(t, map[string]viewCase{
		"shapes, with their labels and positions": {
			page: `<body style="margin:0"><svg width=400 height=200>
			<rect width=400 height=200 fill=white /><rect onclick=0 x=20 y=20 width=100 height=40 fill=tan />
			<line onclick=0 aria-label=Wire x1=120 x2=200 y1=40 y2=40 stroke=black />
			<circle onclick=0 cx=240 cy=40 r=40 fill=tan />
			<g style="pointer-events:none"><text x=30 y=45>Start</text><text x=225 y=45>End</text>
			<text x=30 y=150>Legend</text></g></svg>
			<svg width=400 height=200><circle r=90 fill=tan /></svg>`,
			want: `[#1 region "" svg box=0,0,400,200] [#2 clickable "Start" at=70,40] ` +
				`[#3 clickable "Wire" at=160,40] [#4 clickable "End" at=240,40]` + "\nLegend",
		},
		"a figure's picture with an empty alt": {
			page: `<figure><img src="/map.png" alt="" width=100 height=50></figure>`,
			want: `[#1 img "" hint="map.png"]`,
		},
		"a diagram's node and its port": {
			page: `<body style="margin:0"><svg width=400 height=200><g cursor=move><rect onmousedown=0 width=100
			height=40 /><text x=10 y=25 fill=white pointer-events=none>Filter</text><g><rect onmousedown=0 id=out
			cursor=crosshair x=95 y=15 width=10 height=10 /></g></g></svg>`,
			want: `[#1 region "" svg box=0,0,400,200] [#2 clickable "Filter" draggable at=50,20]` + "\n" +
				`[#3 clickable "Filter (right)" at=100,20 hint="out"]`,
		},
		"pictures and image maps": {
			page: `<div hidden><map name=m><area href=#w alt=West coords=0,0,50,50><area alt=Nothing></map></div>
			<p><img src="` + picture + `" alt=Plan usemap=#m width=100 height=50>
			<p><img src=/cases/image-map/plan.svg width=100 height=50>
			<p><img src="` + picture + `" alt="" width=100 height=50><img src="` + picture + `" alt=New width=16 height=16>`,
			want: "[#1 img \"Plan\"] [#2 \"West\"]\n[#3 img \"\" hint=\"plan.svg\"]\n![New]",
		},
		"a canvas's fallback content": {
			page: `<body style="margin:0"><canvas width=300 height=100 style="display:block">No canvas here
			<table><tr><th>Item<th>Qty<tr><td>Sencha<td>9<tr hidden><td>secret</table></canvas>
			<canvas width=100 height=100><p>Your browser has no canvas</p></canvas>
			<canvas width=2 height=2><ul><li>secret</ul></canvas>`,
			want: "[#1 region \"\" canvas box=0,0,300,100]\nItem | Qty\nSencha | 9",
		},
		"trees": {
			page: `<table role=treegrid><tr aria-level=1 aria-expanded=true><td>src<td>2 kB
			<tr aria-level=2 aria-selected=true><td>main.go<td><button>Open</button></table>
			<ul role=tree><li role=treeitem aria-expanded=true>Fruit<ul role=group>
			<li role=treeitem><input type=checkbox>Fig</ul></ul>`,
			want: `[#1 row "src" expanded level=1] | 2 kB
[#2 row "main.go" selected level=2] | [#3 button "Open"]
[#4 treeitem "Fruit" expanded]
[#5 treeitem "Fig" level=2] [#6 checkbox "Fig"]`,
		},
	}, checkView)
}

func TestTransparentTextCountsOnlyOverInkOnACanvas(t *testing.T) {
	u := newUser(t)
	u.equal(u.open(`<style>body{margin:0}span,div{position:absolute;font:20px monospace;white-space:pre}
		.clear{color:transparent}</style>
		<canvas id=c width=600 height=300 aria-hidden=true></canvas>
		<span class=clear style="left:10px;top:10px">Pain</span><span class=clear id=end style="top:10px">ted</span>
		<span class=clear style="left:200px;top:10px">words</span>
		<span class=clear style="left:10px;top:200px">secret over blank</span>
		<span class=clear style="left:10px;top:400px">secret beside</span>
		<div style="left:10px;top:10px;opacity:0">secret faded</div>
		<div class=clear style="left:10px;top:200px;opacity:0"><b style="color:black">secret in a layer</b></div>
		<p class=clear style="margin-top:-290px">secret in the flow</p>
		<script>
			$("end").style.left = $("end").previousSibling.getBoundingClientRect().right + "px";
			const pen = $("c").getContext("2d");
			pen.fillStyle = "white", pen.fillRect(0, 0, 600, 300);
			pen.fillStyle = "black", pen.font = "20px monospace";
			pen.fillText("Painted", 10, 28), pen.fillText("words", 200, 28);
		</script>`), "Painted words")
}

func TestScrollingDoesNotChangeADrawing(t *testing.T) {
	u := newUser(t)
	u.open(`<canvas width=300 height=100></canvas><p style="margin-top:2000px"><button>Far</button>`)
	u.lacks(u.do("act click @Far"), "canvas")
}

func TestAPlayerShowsItsStateAndItsControls(t *testing.T) {
	u := newUser(t)
	// This is a WAV file with 90 seconds of silence.
	u.open(`<audio id=a controls aria-label=Talk></audio><video muted loop></video><button>Next</button><script>
		const length = 8000 * 90, words = (...values) => new Uint32Array(values);
		const parts = ["RIFF", words(36 + length), "WAVEfmt ", words(16, 0x10001, 8000, 8000, 0x80001), "data"];
		$("a").src = URL.createObjectURL(new Blob([...parts, words(length), new Uint8Array(length).fill(128)]));
		$("a").onplay = $("a").onpause = (event) => log(event.type);
	</script>`)
	u.lacks(u.repeatUntil(`region "Talk" audio paused time=0:00 duration=1:30]`, "observe"), "video")
	next := u.mark("Next")
	u.has(u.do("act click @play"), `region "Talk" audio playing duration=1:30]`)
	u.has(u.do("act click @pause"), "audio paused")
	u.logged("play; pause")
	u.has(u.do("act fill --name 'time scrubber' 75"), "audio paused time=1:15")
	// The player's clock is no part of another control's record.
	u.do("act click", next)
}

package e2e

import "testing"

// A point is clicked, hovered and dragged whatever is drawn there, even something that no view shows.
func TestAimingAtAnyPoint(t *testing.T) {
	u := newUser(t)
	u.open(`<body style="margin:0" onclick="log('click', event.target.id)">
		<svg width=400 height=200 style="display:block"><rect width=400 height=200 fill=white />
			<line id=grid x1=100 x2=100 y1=0 y2=200 stroke=gray stroke-width=2 onpointerover="log('over')"
				onpointerdown="log('down')" />
			<line x1=200 x2=200 y1=0 y2=200 stroke=gray onpointerup="log('up'); document.body.append('Joined')" /></svg>
		<div id=hair style="position:absolute; top:300px; width:400px; height:1px; background:gray"></div>
		<div id=glass style="position:absolute; top:400px; width:400px; height:50px; opacity:0"></div>`)
	u.do("act batch 'hover 100,50' 'click 100,60' 'click 50,300' 'click 50,420'")
	u.logged("over; down; click grid; click hair; click glass")
	u.has(u.do("act drag 100,100 200,100"), "Joined")
}

// A row is pressed on its own label: not on its expanded children, and not beside the part that listens.
func TestAimingAtRows(t *testing.T) {
	u := newUser(t)
	u.open(`<ul role=tree onclick="log('tree', event.target.closest('span')?.textContent ?? 'dead space')">
			<li role=treeitem aria-label=Europe aria-expanded=true><span>Europe</span><ul role=group>
				<li role=treeitem><span>Norway</span></li><li role=treeitem><span>Spain</span></li></ul></li></ul>
		<ul role=menu><li role=menuitem><a href="#docs" onclick="log('docs')">Docs</a></li>
			<li role=menuitem><b onclick="log('inbox')">Inbox</b> <i>12</i></li></ul>
		<ul><li id=plain style="cursor:pointer" onclick="log(event.target.closest('li').firstChild.data)">Tools<ul>
			<li>Saw</li><li>Drill</li><li>File</li></ul></li></ul>
		<div role=tree><div role=treeitem aria-label=Tall><span onclick="log('tall')">Tall</span>
			<div role=group style="height:3000px"><div role=treeitem>Leaf</div></div></div></div>`)
	u.do(`act batch 'click --name Europe' 'click --name Spain' 'click --role menuitem --name Docs'
		'click --role menuitem --name Inbox' 'click --selector #plain' 'scroll bottom'
		'click --role treeitem --name Tall'`)
	u.logged("tree Europe; tree Spain; docs; inbox; Tools; tall")
}

// A label that lies over its own field does not cover the field. Any other text there does.
func TestAimingUnderAFloatingLabel(t *testing.T) {
	u := newUser(t)
	u.open(`<style>div { position:relative; width:200px } span { position:absolute; inset:-2px }</style>
		<div><input id=city aria-label="City" style="width:190px"><span>City *</span></div>
		<div><input aria-label="Street" style="width:190px"><span>Locked</span></div>`)
	u.do("act fill --selector #city Oslo")
	u.equal(u.eval("city.value"), "Oslo")
	u.refused("COVERED", "act fill --name Street Main --dry-run")
}

// Thin SVG shapes and an image map's areas are hit where they are, and not at the centre of their box.
func TestAimingAtShapes(t *testing.T) {
	u := newUser(t)
	u.open(`<body onclick="event.preventDefault(); log(event.target.id || event.target.tagName)">
		<svg width=400 height=200 fill=none stroke=black><defs><path id=bow d="M10 150 Q 60 60 110 150" /></defs>
			<g transform="translate(200 0) scale(2)"><circle id=ring role=button aria-label=Ring cx=40 cy=40 r=30 /></g>
			<g role=button aria-label=Wire><path id=wire d="M10 10 H100 V80" stroke-dasharray="4 4" /></g>
			<use id=copy role=button aria-label=Copy href=#bow stroke-width=4 /></svg>
		<div style="height:900px"></div>
		<img usemap=#m alt=Plan width=200 height=200 style="scale:1.5"
			src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
		<map name=m><area id=pond alt=Pond href=#a shape=circle coords=100,100,60>
			<area id=wing alt=Wing href=#b shape=poly coords=0,0,200,0,200,10,10,10,10,200,0,200>
			<area id=lawn alt=Lawn href=#c shape=default></map>`)
	u.do(`act batch 'click --name Ring' 'click --name Wire' 'click --name Copy'
		'click --name Wing' 'click --name Pond' 'click --name Lawn'`)
	u.logged("ring; wire; copy; wing; pond; lawn")
}

// A canvas's fallback controls are operated by keys, and a player's own controls are pressed once.
func TestAimingAtControlsThatThePageDoesNotDraw(t *testing.T) {
	u := newUser(t)
	u.open(`<canvas onclick="event.target == this && log('canvas')"><button onclick="log('zoom')">Zoom</button>
			<input type=checkbox aria-label=Grid onchange="log('grid')"></canvas>
		<audio id=player controls onplay="log('play')" onpause="log('pause')" loop></audio>
		<script>const text = (letters) => new TextEncoder().encode(letters), words = (...all) => new Uint32Array(all);
		player.src = URL.createObjectURL(new Blob([text("RIFF"), words(80036), text("WAVEfmt "),
			words(16, 0x10001, 8000, 8000, 0x80001), text("data"), words(80000), new Uint8Array(80000).fill(128)]));
		</script>`)
	u.do("act batch 'click --name Zoom' 'check --name Grid' 'click --name play'")
	u.logged("zoom; grid; play")
	u.refused("NOT_SUPPORTED", "act hover --name Zoom")
}

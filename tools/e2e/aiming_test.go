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

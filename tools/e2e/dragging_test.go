package e2e

import "testing"

// An item that lifts only after a hold is dropped once. So is one that shows nothing until it is dropped.
func TestDragHoldsWhereNeeded(t *testing.T) {
	u := newUser(t)
	u.open(`<style>p { cursor: grab; user-select: none; width: 99px }</style>
		<p id=slow>Slow</p><p id=silent>Silent</p><section id=done aria-label=Done style="height:99px"></section>
		<script>let item, isLifted, timer;
		onpointerdown = (e) => {
			item = e.target; isLifted = item == silent;
			if (!isLifted) timer = setTimeout(() => { isLifted = true; item.style.opacity = 0.5 }, 400);
		};
		onpointermove = () => clearTimeout(timer);
		onpointerup = (e) => { log(item.id, e.target.id); if (isLifted && e.target == done) done.append(item) };
		onclick = (e) => e.target == item && log("click");
		</script>`)
	u.do("act batch 'drag --name Slow --to-name Done' 'drag --name Silent --to-name Done --offset 300,80'")
	u.logged("slow done; silent done")
	u.equal(u.eval("done.innerText.split(/\\s+/).join()"), "Slow,Silent")
}

// A drag or a turn of the wheel that does nothing fails, whatever the other steps of its batch have changed.
func TestStepWithoutEffectStopsABatch(t *testing.T) {
	u := newUser(t)
	u.open(`<button onclick="log('add'); this.after('+')">Add</button><p id=a>One</p><p id=b>Two</p>
		<div id=list onwheel="" style="overflow:hidden; height:30px"><p style="height:99px">Rows</p></div>`)
	const add, drag, wheel = "click --name Add", "drag --selector #a --to-selector #b", "scroll --selector #list down"
	u.has(u.refused("NO_EFFECT", "act batch", drag, add), "step 1 of 2")
	u.refused("NO_EFFECT", "act batch", add, drag)
	u.has(u.refused("NO_EFFECT", "act batch", add, wheel, add), "step 2 of 3")
	u.logged("add; add")
}

func TestOffsets(t *testing.T) {
	u := newUser(t)
	u.open(`<div style="width:400px; height:300px; overflow:auto"><svg id=s width=3000 height=3000 onclick="at(event)"
		onmouseup="if (event.offsetX > 100 && event.offsetX < 400) this.append(wire.cloneNode())"
		><line id=wire x2=9 y2=9 stroke=red /></svg></div>
		<script>const at = (e) => log(e.offsetX, e.offsetY)</script>`)
	u.has(u.do("act click --selector #s --offset 2000,1500"), "at 2000,1500")
	u.logged("2000 1500")
	// The new shape is the drag's only effect.
	u.do("act drag --selector #s --from-offset 50,50 --to-selector #s --offset 300,120")
	u.logged("2000 1500; 300 120")
	u.has(u.refused("BAD_REQUEST", "act click --selector #s --offset 3001,5"), "3000x3000")
	u.refused("BAD_REQUEST", "act click 5,5 --offset 1,1")
}

func TestHoverWaitsForADelayedPopup(t *testing.T) {
	u := newUser(t)
	u.open(`<button onmouseenter="setTimeout(() => menu.hidden = false, 400)">More</button>
		<div id=menu hidden><button onmouseenter="setTimeout(() => document.body.append(tip.content), 400)">Share</button></div>
		<template id=tip><p>By mail</p></template>`)
	u.has(u.do("act hover --name More"), `button "Share"`)
	u.has(u.do("act hover --name Share"), "By mail")
}

package e2e

import "testing"

// sliderScript defines slider(names, values, options), which draws a slider from 0 to 1000 with a thumb for each name.
// Its options are vertical, rtl, and curve, which is the power by which the value grows along the track.
const sliderScript = `<script>
	let keys = 0;
	function slider(names, values, {vertical, rtl, curve = 1} = {}) {
		const track = document.body.appendChild(document.createElement("div"));
		track.style = "position:relative;margin:30px;background:#ccc;" +
			(vertical ? "width:4px;height:200px" : "width:400px;height:4px");
		track.dir = rtl ? "rtl" : "ltr";
		for (const [i, name] of names.entries()) {
			const thumb = track.appendChild(document.createElement("div"));
			Object.assign(thumb, {role: "slider", tabIndex: 0, ariaLabel: name, ariaValueMin: 0, ariaValueMax: 1000});
			const set = (value) => {
				thumb.ariaValueNow = value = Math.min(1000, Math.max(0, Math.round(value)));
				if (i == 1 && value < values[0]) log("crossed");
				thumb.style = "position:absolute;width:16px;height:16px;margin:-8px;background:blue;" +
					(vertical ? "bottom:" : rtl ? "right:" : "left:") + (value / 1000) ** (1 / curve) * 100 + "%";
			};
			set(values[i]);
			const [up, down] = vertical ? ["Up", "Down"] : rtl ? ["Left", "Right"] : ["Right", "Left"];
			thumb.onkeydown = (e) => {
				keys++;
				set(+thumb.ariaValueNow + (e.key == "Arrow" + up) - (e.key == "Arrow" + down));
			};
			thumb.onpointerdown = (e) => thumb.setPointerCapture(e.pointerId);
			thumb.onpointermove = (e) => {
				const box = track.getBoundingClientRect(), across = (e.clientX - box.left) / box.width;
				const part = vertical ? (box.bottom - e.clientY) / box.height : rtl ? 1 - across : across;
				if (e.buttons) set(1000 * Math.max(0, part) ** curve);
			};
		}
	}</script>`

func TestSlidersJumpAndThenStep(t *testing.T) {
	u := newUser(t)
	u.open(`<body>` + sliderScript + `<script>slider(["Plain"], [0]); slider(["Tall"], [900], {vertical: true});
		slider(["Arabic"], [0], {rtl: true}); slider(["Curved"], [0], {curve: 3});
		slider(["Lowest", "Highest"], [400, 900])</script>`)
	u.has(u.refused("VALUE_MISMATCH", "act fill @Highest 300"), "other thumb")
	u.has(u.refused("VALUE_MISMATCH", "act fill @Plain 1001"), "from 0 up to 1000")
	u.equal(u.eval("keys"), "0")
	u.do("act batch", "fill --name Plain 731", "fill --name Tall 123", "fill --name Arabic 640",
		"fill --name Curved 777", "fill --name Highest 405")
	u.equal(u.eval(`[...document.querySelectorAll("[role=slider]")].map((thumb) => thumb.ariaValueNow).join()`),
		"731,123,640,777,400,405")
	u.equal(u.eval("keys < 50"), "true")
	u.logged("")
}

func TestSlidersWithWordsOrAHiddenInput(t *testing.T) {
	u := newUser(t)
	u.open(`<div role=slider tabindex=0 aria-label=Heat aria-valuemin=0 aria-valuemax=2 aria-valuenow=1
		aria-valuetext=Medium onkeydown="const step = {ArrowRight: 1, ArrowLeft: -1}[event.key] ?? 0;
		this.ariaValueNow = Math.min(2, Math.max(0, +this.ariaValueNow + step));
		this.ariaValueText = ['Mild', 'Medium', 'Hot'][this.ariaValueNow]">o</div>
		<div style="width:20px;height:20px;background:blue"><input type=range aria-label=Budget max=5000 step=10 value=0
		style="position:absolute;width:1px;height:1px;clip:rect(0 0 0 0)" onkeyup="log(this.value)"></div>`)
	u.has(u.refused("VALUE_MISMATCH", "act fill @Heat Cold"), `holds "Medium"`)
	u.has(u.do("act fill @Heat mild"), `value="Mild"`)
	// The page saves the value at the end of a key press.
	u.do("act fill @Budget 3250")
	u.logged("3250")
}

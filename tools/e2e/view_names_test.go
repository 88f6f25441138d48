package e2e

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/tab/script"
)

// viewCase is a page and its whole view.
type viewCase struct{ page, want string }

func checkView(u *user, c viewCase) { u.equal(u.open(c.page), c.want) }

func TestControlsAreNamedAsAPersonWouldNameThem(t *testing.T) {
	const floating = `style="position:absolute;left:4px;top:12px"`
	each(t, map[string]viewCase{
		"by the text beside them": {
			page: `<div><label>Phone</label><input placeholder=555></div>
			<p>Name <input> Town <input><br>Weight <input size=4> kg
			<p>Size: <input type=radio> Small <input type=radio> Large
			<p>Yes <input type=radio> No <input type=radio>
			<p><input type=checkbox> I accept the <a href=#>terms</a></p>
			<div><input><label>First</label><input><label>Second</label></div>
			<div><label>Site</label><div><span>https://</span><input></div></div>
			<p>Gateway <input placeholder=Search></p>
			<div><p>This is a sentence.</p><input></div>
			<div><span hidden>Hidden</span><button>Back</button><input></div>`,
			want: `[#1 textbox "Phone" placeholder="555"]
[#2 textbox "Name"] [#3 textbox "Town"]
[#4 textbox "Weight"] kg
Size: [#5 radio "Small"] [#6 radio "Large"]
[#7 radio "Yes"] [#8 radio "No"]
[#9 checkbox "I accept the terms"] [#10 "terms"]
[#11 textbox "First"] [#12 textbox "Second"]
https:// [#13 textbox "Site"]
Gateway [#14 textbox "Search"]
This is a sentence.
[#15 textbox ""]
[#16 button "Back"] [#17 textbox ""]`,
		},
		"by a floating label, which is no control": {
			page: `<style>div{position:relative;width:300px}input{height:40px;width:300px}</style>
			<div><input placeholder=" "><label ` + floating + `>Email</label></div>
			<div><input><span onclick=0 ` + floating + `>Town</span></div>
			<div><label id=l onclick=0 ` + floating + `>Fruit</label><input aria-labelledby=l></div>
			<div>Code<br><input><span onclick=0 style="position:absolute;right:4px;bottom:12px">Show</span></div>`,
			want: "[#1 textbox \"Email\"]\n[#2 textbox \"Town\"]\n[#3 textbox \"Fruit\"]\n[#4 textbox \"Code\"]\n" +
				`[#5 clickable "Show"]`,
		},
		"by their column": {
			page: `<table><tr><th rowspan=2>Item<th colspan=2>Order<tr><th>Qty<th>Done
			<tr><td rowspan=2>Tea<td><input><td><input type=checkbox><tr><td><input placeholder=0><td></table>
			<table><tr><th colspan=2>Account<tr><td>Login<td><input></table>
			<div role=grid><div role=row><span role=columnheader aria-colindex=4>Price</span></div>
			<div role=row><span role=gridcell aria-colindex=4><input></span></div></div>`,
			want: `Item | Order
Qty | Done
Tea | [#1 textbox "Qty"] | [#2 checkbox "Done"]
[#3 textbox "Qty" placeholder="0"] |
Account
Login | [#4 textbox "Login"]
Price
[#5 textbox "Price"]`,
		},
		"once": {
			page: `<style>img,i{display:inline-block;width:16px;height:16px}</style>
			<button><img alt=delete src="data:,"> Delete file</button> <button>Bora Bora</button>
			<a href=#><span style="position:absolute;clip:rect(0,0,0,0)">Next</span>Next</a>
			<a href=#><img alt="Walla Walla" src="data:,"></a> <a href=#><i title="Choose a date"></i></a>`,
			want: `[#1 button "Delete file"] [#2 button "Bora Bora"] [#3 "Next"] [#4 "Walla Walla"] ` +
				`[#5 "Choose a date"]`,
		},
		"editable blocks": {
			page: `<h2 contenteditable role=document aria-label=Heading>Hello</h2><section contenteditable
				aria-label=Body><p>One<p>Two</section>`,
			want: "[#1 textbox \"Heading\" value=\"Hello\"]\n" + `[#2 textbox "Body" value="One\nTwo"]`,
		},
		"a drawn dropdown's value": {
			page: `<style>div{border:1px solid}input{border:0}</style>
			<div><span>Grape</span><input role=combobox aria-label=Fruit></div>
			<div><span style="color:#aaa">Pick one</span><input role=combobox aria-label=Nut></div>
			<div><b>Red</b> <b>Blue</b><input role=combobox aria-label=Tags></div>`,
			want: "[#1 combobox \"Fruit\" value=\"Grape\"]\n[#2 combobox \"Nut\" placeholder=\"Pick one\"]\n" +
				`Red Blue [#3 combobox "Tags" value="Red, Blue"]`,
		},
	}, checkView)
}

func TestAControlKeepsTheNameThatTheBrowserGivesIt(t *testing.T) {
	u := newUser(t)
	u.open(`<p><label>Email</label><input id=e placeholder="you@example.com"></p>
		<button onclick="log('deleted')"><img alt=Delete src="data:," width=9 height=9> Delete</button>
		<table><tr><th>Item<th onclick="log('sorted')">Qty<tr><td>Tea<td><input><tr><td>Jam<td><input></table>`)
	u.has(u.do("act fill --name you@example.com ada"), `filled [#1 textbox "Email"]`)
	u.do("act click --name 'Delete Delete'")
	u.do("act click --name Qty")
	u.logged("deleted; sorted")
	u.has(u.do("act fill --name Qty --within Jam 4"), `Jam | [#5 textbox "Qty" value="4"]`)

	// Recipes were saved with those names too.
	u.write("r.yaml", `version: 1
steps:
  - fill: {role: textbox, name: you@example.com, text: grace}
  - fill: {role: textbox, row: Tea, text: "7"}
  - click: {role: button, name: Delete Delete}
`)
	u.lacks(u.do("record replay r.yaml"), "changed")
	u.has(u.view(), `"Email" value="grace"`, `Tea | [#4 textbox "Qty" value="7"]`)
	u.logged("deleted; sorted; deleted")

	// A message between a label and its field does not rename the field.
	u.eval(`$("e").before(Object.assign(document.createElement("label"), {textContent: "Required"}))`)
	u.has(u.view(), `textbox "Email"`)
}

func TestControlsThatLeaveThePointerToTheirWidget(t *testing.T) {
	u := newUser(t)
	u.equal(u.open(`<style>input{pointer-events:none}b{display:inline-block;width:30px;height:30px;border:solid}</style>
		<div role=combobox onclick="log('opened')"><input role=combobox aria-label=Fruit style="border:0"></div>
		<div role=tree><div role=treeitem onclick="$('c').checked = true"><input id=c type=checkbox>Fig</div></div>
		<div onclick="$('o').focus()"><b></b><b></b><input id=o autocomplete=one-time-code aria-label=Code
			style="position:absolute;opacity:0;width:1px" oninput="log(value); setSelectionRange(1, 2)"></div>`),
		"[#1 combobox \"Fruit\"]\n[#2 treeitem \"Fig\"] [#3 checkbox \"Fig\"]\n"+`[#4 textbox "Code"]`)
	u.do("act batch 'click 1' 'check 3' 'fill 4 78'")
	u.logged("opened; 7; 78")
}

func TestAChoiceThatOnlyStylingShowsIsAChange(t *testing.T) {
	const style = `<style>span{cursor:pointer;padding:4px}.xy,.active{background:red}.hovered{color:blue}</style>`
	type testCase struct{ page, want string }
	each(t, map[string]testCase{
		"a class": {
			page: `<p onclick="event.target.className='xy'"><span>1</span> <span>2</span> <span>3</span>`,
			want: `[#2 clickable "2" highlighted] [#3 clickable "3"]`,
		},
		"an inline style": {
			page: `<p onclick="event.target.style.outline='solid'"><span>1</span> <span>2</span> <span>3</span>`,
			want: `[#2 clickable "2" highlighted] [#3 clickable "3"]`,
		},
		"a rebuilt calendar": {
			page: `<p onclick="this.innerHTML='<span>1</span> <span class=xy>2</span> <span>3</span>'">` +
				`<span class=xy>1</span> <span>2</span> <span>3</span>`,
			want: `clickable "2" highlighted]`,
		},
		"a day in a table that listens": {
			page: `<table style="cursor:pointer" onclick="event.target.className='xy'"><tr><td>1<td>2<td>3</table>`,
			want: `[#1 clickable "1"] | [#2 clickable "2" highlighted] | [#3 clickable "3"]`,
		},
		"a choice that is taken back": {
			page: `<p onclick="event.target.className=''"><span>1</span> <span class=xy>2</span> <span>3</span>`,
			want: "(no longer highlighted)",
		},
		"a conventional class needs no click": {
			page: `<p onclick="event.target.after('!')"><span class=active>1</span> <span>2</span>`,
			want: `[#1 clickable "1" highlighted] [#2 clickable "2"]`,
		},
		"hovering is no choice": {
			page: `<p onclick="event.target.className='hovered'"><span>1</span> <span>2</span> <span>3</span>`,
			want: "nothing changed",
		},
		"a class that paints nothing is no choice": {
			page: `<p onclick="event.target.className='tracked'"><span>1</span> <span>2</span> <span>3</span>`,
			want: "nothing changed",
		},
	}, func(u *user, c testCase) {
		u.open(style + c.page)
		u.has(u.do("act click @2"), c.want)
	})
}

func TestAMovedControlSaysWhereItIs(t *testing.T) {
	u := newUser(t)
	u.open(`<select multiple id=from aria-label=Available><option>Red<option>Blue</select><br>
		Chosen <select multiple id=to></select><br>
		<button onclick="$('to').add(new Option('Blue')); $('from').remove(1)">Choose</button>
		<h2>To do</h2><ul><li><button onclick="$('done').append(this.parentNode)">Paint</button></ul>
		<h2>Done</h2><ul id=done></ul>`)
	u.has(u.do("act click @Choose"), `option "Blue"] (now in [#4 listbox "Chosen"])`)
	u.has(u.do("act click @Paint"), `button "Paint"] (now in "Done")`)
}

// A field's name shadows the member of that name on its form. This form has a field for every member.
func TestAFormWhoseFieldsShadowAllItsMembers(t *testing.T) {
	u := newUser(t)
	u.equal(u.open(`<h1>Order</h1><form aria-label=Basket onsubmit="event.preventDefault(); log('sent')">
		<table><tr><th>Item<th>Note<tr><td>Tea<td><input></table>
		<label>Size <select><option>S<option>M</select></label> <button>Send</button></form>
		<script>{
			const form = document.forms[0], names = [];
			for (const name in form) names.push(name);
			for (const name of names) {
				const field = Object.assign(document.createElement("input"), {type: "hidden", name});
				Element.prototype.append.call(form, field);
			}
		}</script>`),
		"# Order\n[#1 form \"Basket\"]\nItem | Note\nTea | [#2 textbox \"Note\"]\n"+
			`[#3 combobox "Size" value="S" options="S|M"] [#4 button "Send"]`)
	u.do("act batch 'fill --name Note hot' 'select 3 M' 'click --name Send --within Basket'")
	u.logged("sent")
	u.has(u.do("extract table"), "| Tea | hot |")
	u.has(u.do("observe --region 1 --as ax"), `button "Send"`)
	u.has(u.do("observe find 'the send button'"), `button "Send"`)
}

func TestThePageScriptReadsNoMemberThatAFieldCanShadow(t *testing.T) {
	u := newUser(t)
	u.open("<form></form>")
	// The script reads these only from other objects, such as arrays, events and its own items.
	readElsewhere := strings.Fields(`after before DOCUMENT_POSITION_FOLLOWING ELEMENT_NODE length
		name normalize prefix role target TEXT_NODE translate`)
	members := u.eval(`{ const names = []; for (const name in document.forms[0]) names.push(name); names.join(" ") }`)
	u.has(members, "parentNode")
	isRead := map[string]bool{}
	for _, access := range regexp.MustCompile(`[^.]\.(\w+)`).FindAllStringSubmatch(script.Bundle, -1) {
		isRead[access[1]] = true
	}
	for member := range strings.FieldsSeq(members) {
		if isRead[member] && !slices.Contains(readElsewhere, member) {
			t.Errorf("the page script reads %s: add it to bridge/tab/script/dom/unshadow.json", member)
		}
	}
}

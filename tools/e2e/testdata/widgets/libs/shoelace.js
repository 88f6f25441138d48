import "@shoelace-style/shoelace/dist/themes/light.css";
import "@shoelace-style/shoelace/dist/shoelace.js";
import { widget, app, fruits, want, only } from "kit";
const options = fruits.map((f) => `<sl-option value="${f}">${f}</sl-option>`).join("");
const widgets = {
  //@ select | select "Fruit" "Grape" | select "Fruit" "Grape" | see "Grape"
  //@ select.clicks | click "Fruit" | click "Grape"
  select: [`<sl-select label="Fruit">${options}</sl-select>`, "sl-change", (e) => only("Grape", e.target.value)],
  //@ multi | select "Fruit" "Grape" | select "Fruit" "Grape"
  multi: [
    `<sl-select multiple label="Fruit">${options}</sl-select>`,
    "sl-change",
    (e) => only("Grape", e.target.value),
  ],
  //@ range | fill "Budget" "3250"
  range: [`<sl-range label="Budget" max=5000 step=10></sl-range>`, "sl-change", (e) => want("3250", e.target.value)],
  //@ switch | check "Alerts"
  switch: [`<sl-switch>Alerts</sl-switch>`, "sl-change", (e) => want("true", e.target.checked)],
  //@ rating | fill "Quality" "4"
  rating: [`<sl-rating label="Quality"></sl-rating>`, "sl-change", (e) => want("4", e.target.value)],
  //@ radio | check "Large"
  radio: [
    `<sl-radio-group label="Size"><sl-radio value=s>Small</sl-radio><sl-radio value=l>Large</sl-radio></sl-radio-group>`,
    "sl-change",
    (e) => only("l", e.target.value),
  ],
  //@ menu | click "Places" | hover "Norway" | click "Bergen"
  //@ menu.select | select "Places" "Norway > Bergen"
  menu: [
    `<sl-dropdown><sl-button slot=trigger caret>Places</sl-button><sl-menu><sl-menu-item value=h>Home</sl-menu-item><sl-menu-item>Norway<sl-menu slot=submenu><sl-menu-item value=o>Oslo</sl-menu-item><sl-menu-item value=b>Bergen</sl-menu-item></sl-menu></sl-menu-item></sl-menu></sl-dropdown>`,
    "sl-select",
    (e) => e.detail.item.value && only("b", e.detail.item.value),
  ],
  //@ tree | click "Norway"
  tree: [
    `<sl-tree><sl-tree-item expanded>Europe<sl-tree-item expanded id=n>Norway<sl-tree-item>Oslo</sl-tree-item><sl-tree-item>Bergen</sl-tree-item></sl-tree-item></sl-tree-item></sl-tree>`,
    "sl-selection-change",
    (e) => only("n", e.detail.selection[0].id || "x"),
  ],
  //@ checktree | check "Bergen"
  checktree: [
    `<sl-tree selection=multiple><sl-tree-item expanded>Norway<sl-tree-item>Oslo</sl-tree-item><sl-tree-item id=b>Bergen</sl-tree-item></sl-tree-item></sl-tree>`,
    "sl-selection-change",
    (e) =>
      only(
        "b",
        e.detail.selection.map((i) => i.id || "x"),
      ),
  ],
};
app.innerHTML = widgets[widget][0];
app.addEventListener(widgets[widget][1], widgets[widget][2]);

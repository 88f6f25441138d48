import $ from "jquery";
import select2 from "select2";
import "select2/dist/css/select2.css";
import { widget, app, fruits, many, search, only } from "kit";

select2(window, $);
function item(label, right, list, settings) {
  app.innerHTML = `<label for="f">${label} <select id="f" style="width:100%" ${settings?.multiple ? "multiple>" : "><option></option>"}${list.map((f) => `<option>${f}</option>`).join("")}</select></label>`;
  $("#f")
    .select2({ placeholder: "Choose", ...settings })
    .on("change", (e) => only(right, $(e.target).val()));
}
const transport = (p, done) => {
  search(p.data.term).then((list) => done({ results: list.map((f) => ({ id: f, text: f })) }));
};
const widgets = {
  //@ select | select "Fruit" "Grape"
  //@ select.clicks | click "Choose" | click "Grape"
  select: () => item("Fruit", "Grape", fruits),
  //@ multi | select "Fruit" "Grape"
  multi: () => item("Fruit", "Grape", fruits, { multiple: true }),
  //@ big | select "Product" "Item 873"
  big: () => item("Product", "Item 873", many),
  //@ autocomplete | select "Choose" "Grapefruit"
  autocomplete: () => item("Fruit", "Grapefruit", [], { minimumInputLength: 1, ajax: { delay: 250, transport } }),
};
widgets[widget]();

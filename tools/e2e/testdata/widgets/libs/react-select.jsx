import { createRoot } from "react-dom/client";
import Select from "react-select";
import Async from "react-select/async";
import Creatable from "react-select/creatable";
import { widget, app, fruits, many, opts, search, want, only } from "kit";

const item = (label, Control, props) => (
  <>
    <label htmlFor="f">{label}</label>
    <Control inputId="f" {...props} />
  </>
);
const widgets = {
  //@ select | select "Fruit" "Grape"
  //@ select.twice | select "Fruit" "Grape" | select "Fruit" "Grape"
  //@ select.clicks | click "Fruit" | click "Grape"
  select: () => item("Fruit", Select, { options: opts(fruits), onChange: (v) => only("Grape", v.value) }),
  //@ plain | select "Fruit" "Grape"
  plain: () =>
    item("Fruit", Select, { isSearchable: false, options: opts(fruits), onChange: (v) => only("Grape", v.value) }),
  //@ multi | select "Fruit" "Grape"
  multi: () =>
    item("Fruit", Select, {
      isMulti: true,
      options: opts(fruits),
      onChange: (v) =>
        only(
          "Grape",
          v.map((o) => o.value),
        ),
    }),
  //@ big | select "Product" "Item 873"
  big: () => item("Product", Select, { options: opts(many), onChange: (v) => only("Item 873", v.value) }),
  //@ autocomplete | select "Fruit" "Grapefruit"
  autocomplete: () =>
    item("Fruit", Async, { loadOptions: (q) => search(q).then(opts), onChange: (v) => only("Grapefruit", v.value) }),
  //@ tags | fill "Tags" "urgent" | press "Enter"
  tags: () =>
    item("Tags", Creatable, {
      isMulti: true,
      defaultValue: opts(["bug"]),
      onChange: (v) =>
        want(
          "bug,urgent",
          v.map((o) => o.value),
        ),
    }),
};
createRoot(app).render(widgets[widget]());

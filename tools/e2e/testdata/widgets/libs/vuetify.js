import { createApp, h, ref } from "vue";
import { createVuetify } from "vuetify";
import * as C from "vuetify/components";
import "vuetify/dist/vuetify.css";
import { widget, app, fruits, many, places, want, only } from "kit";
/** Returns a render function for a component that keeps its own value, and reports each change. */
function withModel(component, props, initial, onChange) {
  const model = ref(initial);
  const update = (value) => {
    model.value = value;
    onChange(value);
  };
  return () => h(component, { ...props, modelValue: model.value, "onUpdate:modelValue": update });
}
const widgets = {
  //@ text | fill "Email" "a@b.c"
  //@ text.click | click "Email" | fill "Email" "a@b.c"
  text: () => withModel(C.VTextField, { label: "Email" }, "", (v) => want("a@b.c", v)),
  //@ select | select "Fruit" "Grape" | select "Fruit" "Grape" | see "Grape"
  //@ select.clicks | click "Fruit" | click "Grape"
  select: () => withModel(C.VSelect, { label: "Fruit", items: fruits }, null, (v) => only("Grape", v)),
  //@ multi | select "Fruit" "Grape" | select "Fruit" "Grape"
  multi: () =>
    withModel(C.VSelect, { label: "Fruit", items: fruits, multiple: true, chips: true }, [], (v) => only("Grape", v)),
  //@ big | select "Product" "Item 873"
  big: () => withModel(C.VAutocomplete, { label: "Product", items: many }, null, (v) => only("Item 873", v)),
  //@ slider | fill "Budget" "3250"
  slider: () => withModel(C.VSlider, { label: "Budget", max: 5000, step: 10 }, 0, (v) => want("3250", v)),
  //@ switch | check "Alerts"
  switch: () => withModel(C.VSwitch, { label: "Alerts" }, false, (v) => want("true", v)),
  //@ date | click "14"
  date: () => withModel(C.VDatePicker, {}, new Date(2031, 2, 3), (v) => only("14", v.getDate())),
  //@ otp | fill "verification code" "123456"
  otp: () => withModel(C.VOtpInput, {}, "", (v) => want("123456", v)),
  //@ tree | check "Bergen"
  tree: () =>
    withModel(
      C.VTreeview,
      { items: places, selectable: true, openAll: true, itemValue: "id" },
      [],
      (v) => v.length && only("Bergen", v),
    ),
};
const view = widgets[widget]();
createApp({ render: () => h(C.VApp, () => view()) })
  .use(createVuetify())
  .mount(app);

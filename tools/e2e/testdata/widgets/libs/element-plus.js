import { createApp, h, ref } from "vue";
import * as E from "element-plus";
import "element-plus/dist/index.css";
import { widget, app, fruits, many, opts, places, search, want, only } from "kit";

const value = ref(),
  found = ref([]),
  loading = ref(false);
// A labelled control that is bound to `value`, and tells `changed` of each new value.
const item = (label, control, changed, { initial, ...props } = {}, slots) =>
  h(E.ElForm, { labelPosition: "top" }, () =>
    h(E.ElFormItem, { label }, () =>
      h(
        control,
        { modelValue: value.value ?? initial, "onUpdate:modelValue": (v) => changed((value.value = v)), ...props },
        slots,
      ),
    ),
  );
const options = (list) => () => list.map((f) => h(E.ElOption, { key: f, label: f, value: f }));
async function remoteMethod(query) {
  loading.value = true;
  found.value = query.length < 3 ? [] : await search(query);
  loading.value = false;
}
const widgets = {
  //@ select | select "Fruit" "Grape"
  //@ select.twice | select "Fruit" "Grape" | select "Fruit" "Grape"
  select: () => item("Fruit", E.ElSelect, (v) => only("Grape", v), {}, options(fruits)),
  //@ multi | select "Fruit" "Grape" | select "Fruit" "Grape"
  multi: () =>
    item("Fruit", E.ElSelect, (v) => only("Apple,Grape", v), { multiple: true, initial: ["Apple"] }, options(fruits)),
  //@ big | select "Product" "Item 873"
  big: () => item("Product", E.ElSelectV2, (v) => only("Item 873", v), { filterable: true, options: opts(many) }),
  //@ remote | select "Fruit" "Grapefruit"
  remote: () =>
    item(
      "Fruit",
      E.ElSelect,
      (v) => only("Grapefruit", v),
      { filterable: true, remote: true, remoteMethod, loading: loading.value },
      options(found.value),
    ),
  //@ autocomplete | select "Fruit" "Grape"
  autocomplete: () =>
    item("Fruit", E.ElAutocomplete, () => {}, {
      triggerOnFocus: false,
      fetchSuggestions: (q) => search(q).then(opts),
      onSelect: (o) => only("Grape", o.value),
    }),
  //@ treeselect | select "City" "Bergen"
  treeselect: () => item("City", E.ElTreeSelect, (v) => only("Bergen", v), { data: places, defaultExpandAll: true }),
  //@ collapsed | select "City" "Kyoto"
  collapsed: () => item("City", E.ElTreeSelect, (v) => only("Kyoto", v), { data: places }),
  //@ cascader | select "City" "Europe / Norway / Bergen"
  cascader: () => item("City", E.ElCascader, (v) => only("Europe,Norway,Bergen", v), { options: places }),
  //@ menu | select "Fruit" "Grape"
  menu: () =>
    h(
      E.ElDropdown,
      { onCommand: (v) => only("Grape", v) },
      {
        default: () => h(E.ElButton, () => "Fruit"),
        dropdown: () => h(E.ElDropdownMenu, () => fruits.map((f) => h(E.ElDropdownItem, { command: f }, () => f))),
      },
    ),
  //@ date | fill "Start date" "2031-03-14" | click "Save"
  date: () => item("Start date", E.ElDatePicker, (v) => want("2031-03-14", v), { valueFormat: "YYYY-MM-DD" }),
  //@ wideslider | fill "Budget" "3250"
  wideslider: () => item("Budget", E.ElSlider, (v) => want("3250", v), { max: 5000, step: 10 }),
  //@ vertical | fill "Volume" "730"
  vertical: () => item("Volume", E.ElSlider, (v) => want("730", v), { vertical: true, height: "200px", max: 1000 }),
  //@ twothumbs | fill "Highest" "450"
  twothumbs: () =>
    item("Price", E.ElSlider, (v) => want("400,450", v), {
      range: true,
      max: 1000,
      initial: [400, 900],
      rangeStartLabel: "Lowest",
      rangeEndLabel: "Highest",
    }),
  //@ rating | fill "Quality" "4"
  rating: () => item("Quality", E.ElRate, (v) => want("4", v)),
  //@ number | fill "Guests" "12" | click "Save"
  number: () => item("Guests", E.ElInputNumber, (v) => want("12", v), { min: 2, max: 20 }),
  //@ switch | check "Alerts" | check "Alerts"
  switch: () => item("Alerts", E.ElSwitch, (v) => want("true", v)),
  //@ switchoff | uncheck "Alerts"
  switchoff: () => item("Alerts", E.ElSwitch, (v) => want("false", v), { initial: true }),
  //@ checkbox | check "Alerts"
  checkbox: () =>
    h(
      E.ElCheckbox,
      { modelValue: value.value, "onUpdate:modelValue": (v) => want("true", (value.value = v)) },
      () => "Alerts",
    ),
  //@ tree | check "Bergen" | check "Bergen"
  tree: () =>
    h(E.ElTree, {
      data: places,
      nodeKey: "id",
      showCheckbox: true,
      defaultExpandAll: true,
      onCheck: (_, s) => only("Bergen", s.checkedKeys),
    }),
  //@ branch | check "Norway"
  branch: () =>
    h(E.ElTree, {
      data: places,
      nodeKey: "id",
      showCheckbox: true,
      defaultExpandAll: true,
      onCheck: (_, s) => only("Norway,Oslo,Bergen", s.checkedKeys),
    }),
};
createApp({ render: widgets[widget] }).mount(app);

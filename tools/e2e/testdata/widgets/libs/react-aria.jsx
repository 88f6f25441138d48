import { createRoot } from "react-dom/client";
import * as A from "react-aria-components";
import { useAsyncList } from "react-aria-components";
import { parseDate, parseDateTime } from "@internationalized/date";
import { widget, app, fruits, places, search, want, only } from "kit";

// The library has no styles of its own.
const css = `
.react-aria-DateInput { display: inline-flex; border: 1px solid #888; padding: 4px; min-width: 150px; white-space: pre }
.react-aria-Popover { background: #fff; border: 1px solid #888; padding: 8px }
.react-aria-SliderTrack { position: relative; height: 4px; width: 300px; margin: 16px; background: #ccc }
.react-aria-SliderTrack[data-orientation=vertical] { height: 200px; width: 4px }
.react-aria-SliderThumb { top: 50%; left: 50%; width: 18px; height: 18px; background: #33c }
.react-aria-TreeItem { padding-left: calc(var(--tree-item-level) * 16px) }
.box { display: inline-block; width: 16px; height: 16px; border: 1px solid #888 }`;
const segments = (slot) => <A.DateInput slot={slot}>{(s) => <A.DateSegment segment={s} />}</A.DateInput>;
const date = (right, props, locale = "en-US") => (
  <A.I18nProvider locale={locale}>
    <A.DateField onChange={(v) => want(right, v)} {...props}>
      <A.Label>Start date</A.Label>
      {segments()}
    </A.DateField>
  </A.I18nProvider>
);
const slider = (label, props, thumbs = [undefined]) => (
  <A.Slider {...props}>
    <A.Label>{label}</A.Label>
    <A.SliderOutput />
    <A.SliderTrack>
      {thumbs.map((name, i) => (
        <A.SliderThumb key={i} index={i} aria-label={name} />
      ))}
    </A.SliderTrack>
  </A.Slider>
);
const options = (list) => (
  <A.Popover>
    <A.ListBox>
      {list.map((f) => (
        <A.ListBoxItem key={f} id={f}>
          {f}
        </A.ListBoxItem>
      ))}
    </A.ListBox>
  </A.Popover>
);
const menu = (label, props, items) => (
  <A.MenuTrigger>
    <A.Button>{label}</A.Button>
    <A.Popover>
      <A.Menu {...props}>{items}</A.Menu>
    </A.Popover>
  </A.MenuTrigger>
);
const menuItems = (list) =>
  list.map((f) => (
    <A.MenuItem key={f} id={f}>
      {f}
    </A.MenuItem>
  ));
const row = (p) => (
  <A.TreeItem key={p.id} id={p.id} textValue={p.label}>
    <A.TreeItemContent>
      <A.Checkbox slot="selection">
        <span className="box" />
      </A.Checkbox>
      {p.label}
    </A.TreeItemContent>
    {p.children?.map(row)}
  </A.TreeItem>
);
const widgets = {
  //@ date | fill "Start date" "2031-03-14"
  //@ date.shown | fill "Start date" "3/14/2031"
  //@ date.parts | fill "month" "3" | fill "day" "14" | fill "year" "2031"
  date: () => date("2031-03-14"),
  //@ redate | fill "Start date" "2031-01-31"
  redate: () => date("2031-01-31", { defaultValue: parseDate("2030-02-05") }),
  //@ german | fill "Start date" "2031-03-04"
  //@ german.shown | fill "Start date" "4.3.2031"
  german: () => date("2031-03-04", {}, "de-DE"),
  //@ arabic | fill "Start date" "2031-03-04"
  arabic: () => date("2031-03-04", {}, "ar-EG"),
  //@ korean | fill "Start date" "2031-03-04T18:30"
  korean: () => date("2031-03-04T18:30:00", { granularity: "minute" }, "ko-KR"),
  //@ datetime | fill "Start date" "2031-03-14T00:05"
  datetime: () => date("2031-03-14T00:05:00", { defaultValue: parseDateTime("2030-01-05T15:45") }),
  //@ time | fill "Start time" "18:30"
  //@ time.shown | fill "Start time" "6:30 PM"
  time: () => (
    <A.TimeField onChange={(v) => want("18:30:00", v)}>
      <A.Label>Start time</A.Label>
      {segments()}
    </A.TimeField>
  ),
  //@ range | fill "Stay" "2031-03-14/2031-03-20"
  range: () => (
    <A.DateRangePicker onChange={(v) => want("2031-03-14,2031-03-20", [v?.start, v?.end])}>
      <A.Label>Stay</A.Label>
      <A.Group>
        {segments("start")} – {segments("end")}
        <A.Button>▼</A.Button>
      </A.Group>
    </A.DateRangePicker>
  ),
  //@ wideslider | fill "Budget" "3250"
  wideslider: () => slider("Budget", { maxValue: 5000, step: 10, onChangeEnd: (v) => want("3250", v) }),
  //@ vertical | fill "Volume" "70"
  vertical: () => slider("Volume", { orientation: "vertical", onChange: (v) => want("70", v) }),
  //@ twothumbs | fill "Highest" "450"
  twothumbs: () =>
    slider("Price", { maxValue: 1000, defaultValue: [400, 900], onChange: (v) => want("400,450", v) }, [
      "Lowest",
      "Highest",
    ]),
  //@ number | fill "Price" "1250" | click "Save"
  number: () => (
    <A.NumberField
      defaultValue={5}
      formatOptions={{ style: "currency", currency: "USD" }}
      onChange={(v) => want("1250", v)}
    >
      <A.Label>Price</A.Label>
      <A.Input />
    </A.NumberField>
  ),
  //@ select | select "Fruit" "Grape"
  //@ select.twice | select "Fruit" "Grape" | select "Fruit" "Grape"
  select: () => (
    <A.Select onChange={(v) => only("Grape", v)}>
      <A.Label>Fruit</A.Label>
      <A.Button>
        <A.SelectValue />
      </A.Button>
      {options(fruits)}
    </A.Select>
  ),
  //@ combobox | select "Fruit" "Grape"
  combobox: () => (
    <A.ComboBox onSelectionChange={(v) => only("Grape", v)}>
      <A.Label>Fruit</A.Label>
      <A.Input />
      <A.Button>▼</A.Button>
      {options(fruits)}
    </A.ComboBox>
  ),
  //@ remote | select "Fruit" "Grapefruit"
  remote() {
    const list = useAsyncList({
      load: async ({ filterText }) => ({ items: (await search(filterText)).map((id) => ({ id })) }),
    });
    return (
      <A.ComboBox
        items={list.items}
        inputValue={list.filterText}
        onInputChange={list.setFilterText}
        allowsEmptyCollection
        onSelectionChange={(v) => only("Grapefruit", v)}
      >
        <A.Label>Fruit</A.Label>
        <A.Input />
        <A.Popover>
          <A.ListBox>{(f) => <A.ListBoxItem>{f.id}</A.ListBoxItem>}</A.ListBox>
        </A.Popover>
      </A.ComboBox>
    );
  },
  //@ menu | select "Fruit" "Grape"
  menu: () => menu("Fruit", { onAction: (v) => only("Grape", v) }, menuItems(fruits)),
  //@ checkmenu | select "Fruit" "Grape" | select "Fruit" "Grape"
  checkmenu: () =>
    menu(
      "Fruit",
      {
        selectionMode: "multiple",
        defaultSelectedKeys: ["Apple"],
        onSelectionChange: (v) => only("Apple,Grape", [...v]),
      },
      menuItems(fruits),
    ),
  //@ submenu | select "Places" "Bergen"
  submenu: () =>
    menu(
      "Places",
      {},
      <A.SubmenuTrigger>
        <A.MenuItem>Norway</A.MenuItem>
        <A.Popover>
          <A.Menu onAction={(v) => only("Bergen", v)}>{menuItems(["Oslo", "Bergen"])}</A.Menu>
        </A.Popover>
      </A.SubmenuTrigger>,
    ),
  //@ switch | check "Alerts"
  switch: () => (
    <A.Switch onChange={(v) => want("true", v)}>
      <span className="box" />
      Alerts
    </A.Switch>
  ),
  //@ tree | check "Bergen"
  tree: () => (
    <A.Tree
      aria-label="Places"
      selectionMode="multiple"
      defaultExpandedKeys={["Europe", "Norway"]}
      onSelectionChange={(v) => only("Bergen", [...v])}
    >
      {places.map(row)}
    </A.Tree>
  ),
};
const Widget = widgets[widget];
createRoot(app).render(
  <>
    <style>{css}</style>
    <Widget />
  </>,
);

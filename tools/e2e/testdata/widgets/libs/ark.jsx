import { useState } from "react";
import { createRoot } from "react-dom/client";
import {
  Combobox as C,
  DateInput as D,
  LocaleProvider,
  Menu as M,
  NumberInput as N,
  Select as S,
  Slider,
  Switch,
  TreeView as T,
  createListCollection,
  createTreeCollection,
} from "@ark-ui/react";
import { widget, app, fruits, places, search, want, only } from "kit";

// The library has no styles of its own.
const css = `
[data-part=content] { background: #fff; border: 1px solid #888; padding: 8px }
[data-part=segment-group] { display: inline-flex; border: 1px solid #888; padding: 4px; white-space: pre }
[data-scope=slider][data-part=control] { display: flex; align-items: center; width: 300px; height: 20px }
[data-scope=slider][data-part=track] { flex: 1; height: 4px; background: #ccc }
[data-scope=slider][data-part=thumb] { width: 18px; height: 18px; background: #33c }
[data-scope=switch][data-part=control], [data-part=node-checkbox] { display: inline-block; width: 16px; height: 16px; border: 1px solid #888 }
[data-part=branch-content] { padding-left: 16px }`;
const date = (right, props) => (
  <D.Root onValueChange={(e) => want(right, e.value[0])} {...props}>
    <D.Label>Start date</D.Label>
    <D.Control>
      <D.SegmentGroup>
        <D.SegmentContext>{(s) => <D.Segment segment={s} />}</D.SegmentContext>
      </D.SegmentGroup>
    </D.Control>
  </D.Root>
);
const slider = (names, props) => (
  <Slider.Root aria-label={names} {...props}>
    <Slider.Control>
      <Slider.Track>
        <Slider.Range />
      </Slider.Track>
      {names.map((name, i) => (
        <Slider.Thumb key={name} index={i} aria-labelledby={undefined}>
          <Slider.HiddenInput />
        </Slider.Thumb>
      ))}
    </Slider.Control>
  </Slider.Root>
);
const select = (right, props) => (
  <S.Root collection={createListCollection({ items: fruits })} onValueChange={(e) => only(right, e.value)} {...props}>
    <S.Label>Fruit</S.Label>
    <S.Control>
      <S.Trigger>
        <S.ValueText placeholder="Choose" />
      </S.Trigger>
    </S.Control>
    <S.Positioner>
      <S.Content>
        {fruits.map((f) => (
          <S.Item key={f} item={f}>
            <S.ItemText>{f}</S.ItemText>
            <S.ItemIndicator>✓</S.ItemIndicator>
          </S.Item>
        ))}
      </S.Content>
    </S.Positioner>
  </S.Root>
);
const menu = (items, props) => (
  <M.Root {...props}>
    <M.Trigger>Fruit</M.Trigger>
    <M.Positioner>
      <M.Content>{items}</M.Content>
    </M.Positioner>
  </M.Root>
);
const row = (p, path) => (
  <T.NodeProvider key={p.id} node={p} indexPath={path}>
    {p.children ? (
      <T.Branch>
        <T.BranchControl>
          <T.NodeCheckbox />
          <T.BranchText>{p.label}</T.BranchText>
        </T.BranchControl>
        <T.BranchContent>{p.children.map((c, i) => row(c, [...path, i]))}</T.BranchContent>
      </T.Branch>
    ) : (
      <T.Item>
        <T.NodeCheckbox />
        <T.ItemText>{p.label}</T.ItemText>
      </T.Item>
    )}
  </T.NodeProvider>
);
const widgets = {
  //@ date | fill "Start date" "2031-03-14"
  date: () => date("2031-03-14"),
  //@ french | fill "Start date" "2031-03-04"
  french: () => date("2031-03-04", { locale: "fr-FR" }),
  //@ wideslider | fill "Budget" "3250"
  wideslider: () => slider(["Budget"], { max: 5000, step: 10, onValueChange: (e) => want("3250", e.value) }),
  //@ rtl | fill "Budget" "3250"
  rtl: () => (
    <LocaleProvider locale="ar-EG">
      {slider(["Budget"], { max: 5000, step: 10, onValueChange: (e) => want("3250", e.value) })}
    </LocaleProvider>
  ),
  //@ twothumbs | fill "Lowest" "895"
  twothumbs: () =>
    slider(["Lowest", "Highest"], {
      max: 1000,
      defaultValue: [100, 900],
      onValueChange: (e) => want("895,900", e.value),
    }),
  //@ number | fill "Guests" "12"
  number: () => (
    <N.Root defaultValue="2" onValueChange={(e) => want("12", e.value)}>
      <N.Label>Guests</N.Label>
      <N.Input />
    </N.Root>
  ),
  //@ select | select "Fruit" "Grape" | select "Fruit" "Grape"
  select: () => select("Grape"),
  //@ multi | select "Fruit" "Grape" | select "Fruit" "Grape"
  multi: () => select("Apple,Grape", { multiple: true, defaultValue: ["Apple"] }),
  //@ remote | select "Fruit" "Grapefruit"
  remote() {
    const [items, setItems] = useState([]);
    const slowly = (query) => new Promise((done) => setTimeout(done, 2000)).then(() => search(query));
    return (
      <C.Root
        collection={createListCollection({ items })}
        onInputValueChange={(e) => slowly(e.inputValue).then(setItems)}
        onValueChange={(e) => only("Grapefruit", e.value)}
      >
        <C.Label>Fruit</C.Label>
        <C.Control>
          <C.Input />
        </C.Control>
        <C.Positioner>
          <C.Content>
            {items.map((f) => (
              <C.Item key={f} item={f}>
                {f}
              </C.Item>
            ))}
          </C.Content>
        </C.Positioner>
      </C.Root>
    );
  },
  //@ menu | select "Fruit" "Grape"
  menu: () =>
    menu(
      fruits.map((f) => (
        <M.Item key={f} value={f}>
          {f}
        </M.Item>
      )),
      { onSelect: (e) => only("Grape", e.value) },
    ),
  //@ radiomenu | select "Fruit" "Grape" | select "Fruit" "Grape"
  radiomenu() {
    const [value, set] = useState("Apple");
    return menu(
      <M.RadioItemGroup
        value={value}
        onValueChange={(e) => {
          set(e.value);
          only("Grape", e.value);
        }}
      >
        {fruits.map((f) => (
          <M.RadioItem key={f} value={f}>
            <M.ItemIndicator>✓</M.ItemIndicator>
            <M.ItemText>{f}</M.ItemText>
          </M.RadioItem>
        ))}
      </M.RadioItemGroup>,
    );
  },
  //@ switch | check "Alerts"
  switch: () => (
    <Switch.Root onCheckedChange={(e) => want("true", e.checked)}>
      <Switch.Control />
      <Switch.Label>Alerts</Switch.Label>
      <Switch.HiddenInput />
    </Switch.Root>
  ),
  //@ tree | check "Bergen" | check "Bergen"
  tree: () => (
    <T.Root
      collection={createTreeCollection({ rootNode: { value: "root", children: places } })}
      defaultCheckedValue={[]}
      defaultExpandedValue={["Europe", "Norway"]}
      onCheckedChange={(e) => only("Bergen", e.checkedValue)}
    >
      <T.Tree>{places.map((p, i) => row(p, [i]))}</T.Tree>
    </T.Root>
  ),
};
const Widget = widgets[widget];
createRoot(app).render(
  <>
    <style>{css}</style>
    <Widget />
  </>,
);

import { useState } from "react";
import { createRoot } from "react-dom/client";
import { Select as S, Slider, Switch, Tabs, DropdownMenu as D, AlertDialog as A, Toast } from "radix-ui";
import { widget, app, fruits, many, want, only } from "kit";

const box = { background: "#fff", border: "1px solid #888", padding: 8 };
const Select = ({ label, list, right }) => (
  <S.Root onValueChange={(v) => only(right, v)}>
    <S.Trigger aria-label={label}>
      <S.Value placeholder="Choose…" />
      <S.Icon />
    </S.Trigger>
    <S.Portal>
      <S.Content style={box}>
        <S.ScrollUpButton>▲</S.ScrollUpButton>
        <S.Viewport>
          {list.map((f) => (
            <S.Item key={f} value={f} style={{ height: 25 }}>
              <S.ItemText>{f}</S.ItemText>
            </S.Item>
          ))}
        </S.Viewport>
        <S.ScrollDownButton>▼</S.ScrollDownButton>
      </S.Content>
    </S.Portal>
  </S.Root>
);
const widgets = {
  //@ select | select "Fruit" "Grape"
  //@ select.twice | select "Fruit" "Grape" | select "Fruit" "Grape"
  //@ select.clicks | click "Fruit" | click "Grape"
  select: () => <Select label="Fruit" list={fruits} right="Grape" />,
  //@ big | select "Product" "Item 173"
  big: () => <Select label="Product" list={many.slice(0, 200)} right="Item 173" />,
  //@ slider | fill "Volume" "70"
  slider: () => (
    <Slider.Root
      defaultValue={[30]}
      onValueChange={(v) => want("70", v)}
      style={{ position: "relative", display: "flex", alignItems: "center", width: 200, height: 20 }}
    >
      <Slider.Track style={{ flexGrow: 1, height: 3, background: "#888" }} />
      <Slider.Thumb aria-label="Volume" style={{ display: "block", width: 20, height: 20, background: "#33c" }} />
    </Slider.Root>
  ),
  //@ switch | check "Alerts"
  switch: () => (
    <form>
      <label htmlFor="s">Alerts</label>
      <Switch.Root id="s" style={{ width: 42, height: 25 }} onCheckedChange={(v) => want("true", v)}>
        <Switch.Thumb />
      </Switch.Root>
    </form>
  ),
  //@ tabs | click "Billing" | see "Billing pane"
  tabs: () => (
    <Tabs.Root defaultValue="Profile" onValueChange={(v) => only("Billing", v)}>
      <Tabs.List>
        {["Profile", "Billing"].map((t) => (
          <Tabs.Trigger key={t} value={t}>
            {t}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      <Tabs.Content value="Billing">Billing pane</Tabs.Content>
    </Tabs.Root>
  ),
  //@ menu | click "Places" | click "Norway" | click "Bergen"
  menu: () => (
    <D.Root>
      <D.Trigger>Places</D.Trigger>
      <D.Portal>
        <D.Content style={box}>
          <D.Item onSelect={() => only("Bergen", "Home")}>Home</D.Item>
          <D.Sub>
            <D.SubTrigger>Norway</D.SubTrigger>
            <D.Portal>
              <D.SubContent style={box}>
                {["Oslo", "Bergen"].map((c) => (
                  <D.Item key={c} onSelect={() => only("Bergen", c)}>
                    {c}
                  </D.Item>
                ))}
              </D.SubContent>
            </D.Portal>
          </D.Sub>
        </D.Content>
      </D.Portal>
    </D.Root>
  ),
  //@ modal | click "Delete file" | click "Confirm" | see "File deleted"
  modal() {
    const [done, set] = useState(false);
    return (
      <Toast.Provider>
        <A.Root>
          <A.Trigger>Delete file</A.Trigger>
          <A.Portal>
            <A.Overlay style={{ position: "fixed", inset: 0, background: "#0008" }} />
            <A.Content style={{ ...box, position: "fixed", top: "40%", left: "40%" }}>
              <A.Title>Are you sure?</A.Title>
              <A.Description>This is for good.</A.Description>
              <A.Cancel>Cancel</A.Cancel>
              <A.Action
                onClick={() => {
                  set(true);
                  only("yes", "yes");
                }}
              >
                Confirm
              </A.Action>
            </A.Content>
          </A.Portal>
        </A.Root>
        <Toast.Root open={done} onOpenChange={set}>
          <Toast.Title>File deleted</Toast.Title>
        </Toast.Root>
        <Toast.Viewport style={{ position: "fixed", bottom: 0, right: 0 }} />
      </Toast.Provider>
    );
  },
};
const Widget = widgets[widget];
createRoot(app).render(<Widget />);

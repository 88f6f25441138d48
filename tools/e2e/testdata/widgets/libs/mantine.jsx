import { createRoot } from "react-dom/client";
import {
  MantineProvider,
  Select,
  MultiSelect,
  Autocomplete,
  TagsInput,
  Slider,
  Switch,
  Rating,
  NumberInput,
  FileInput,
  Menu,
  Button,
} from "@mantine/core";
import { DateInput, DatePickerInput, TimePicker } from "@mantine/dates";
import "@mantine/core/styles.css";
import "@mantine/dates/styles.css";
import { widget, app, fruits, many, want, only } from "kit";

const widgets = {
  //@ select | select "Fruit" "Grape"
  //@ select.twice | select "Fruit" "Grape" | select "Fruit" "Grape"
  //@ select.clicks | click "Fruit" | click "Grape"
  select: () => <Select label="Fruit" data={fruits} onChange={(v) => only("Grape", v)} />,
  //@ multi | select "Fruit" "Grape"
  //@ multi.twice | select "Fruit" "Grape" | select "Fruit" "Grape"
  multi: () => <MultiSelect label="Fruit" placeholder="Pick value" data={fruits} onChange={(v) => only("Grape", v)} />,
  //@ big | select "Product" "Item 873"
  big: () => <Select label="Product" searchable limit={20} data={many} onChange={(v) => only("Item 873", v)} />,
  //@ redate | fill "Start date" "March 14, 2031" | click "Save"
  redate: () => <DateInput label="Start date" defaultValue="2030-01-05" onChange={(v) => want("2031-03-14", v)} />,
  //@ wideslider | fill "Budget" "3250"
  wideslider: () => <Slider thumbLabel="Budget" max={5000} step={10} onChangeEnd={(v) => want("3250", v)} />,
  //@ autocomplete | fill "Fruit" "Gra" | click "Grapefruit"
  autocomplete: () => <Autocomplete label="Fruit" data={fruits} onChange={(v) => want("Grapefruit", v)} />,
  //@ tags | fill "Tags" "urgent" | press "Enter"
  tags: () => <TagsInput label="Tags" defaultValue={["bug"]} onChange={(v) => want("bug,urgent", v)} />,
  //@ date | fill "Start date" "March 14, 2031" | click "Save"
  //@ date.iso | fill "Start date" "2031-03-14" | click "Save"
  date: () => <DateInput label="Start date" onChange={(v) => want("2031-03-14", v)} />,
  //@ range | click "Stay" | click "14 March 2031" | click "20 March 2031"
  range: () => (
    <DatePickerInput
      type="range"
      label="Stay"
      defaultDate="2031-03-01"
      onChange={(v) => want("2031-03-14,2031-03-20", v)}
    />
  ),
  //@ time | fill "Hours" "18" | fill "Minutes" "30"
  time: () => (
    <TimePicker
      label="Start time"
      hoursInputLabel="Hours"
      minutesInputLabel="Minutes"
      onChange={(v) => want("18:30", v.slice(0, 5))}
    />
  ),
  //@ slider | fill "Volume" "70"
  slider: () => <Slider thumbLabel="Volume" defaultValue={30} onChange={(v) => want("70", v)} />,
  //@ switch | check "Alerts"
  switch: () => <Switch label="Alerts" onChange={(e) => want("true", e.currentTarget.checked)} />,
  //@ rating | check "4"
  rating: () => <Rating defaultValue={2} onChange={(v) => only("4", v)} />,
  //@ number | fill "Price" "1250"
  number: () => (
    <NumberInput label="Price" prefix="$" thousandSeparator="," defaultValue={5} onChange={(v) => want("1250", v)} />
  ),
  //@ menu | click "Places" | hover "Norway" | click "Bergen"
  menu: () => (
    <Menu>
      <Menu.Target>
        <Button>Places</Button>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Sub>
          <Menu.Sub.Target>
            <Menu.Sub.Item>Norway</Menu.Sub.Item>
          </Menu.Sub.Target>
          <Menu.Sub.Dropdown>
            {["Oslo", "Bergen"].map((c) => (
              <Menu.Item key={c} onClick={() => only("Bergen", c)}>
                {c}
              </Menu.Item>
            ))}
          </Menu.Sub.Dropdown>
        </Menu.Sub>
      </Menu.Dropdown>
    </Menu>
  ),
  //@ upload | upload "Attachment" "note.txt"
  upload: () => <FileInput label="Attachment" placeholder="Pick file" onChange={(f) => only("note.txt", f.name)} />,
};
createRoot(app).render(<MantineProvider>{widgets[widget]()}</MantineProvider>);

import { createRoot } from "react-dom/client";
import {
  Form,
  Select,
  AutoComplete,
  DatePicker,
  TimePicker,
  Slider,
  Switch,
  Rate,
  InputNumber,
  Cascader,
  TreeSelect,
  Tree,
  Tabs,
  Dropdown,
  Button,
  Modal,
  message,
  Table,
  Upload,
} from "antd";
import dayjs from "dayjs";
import { widget, app, fruits, many, opts, places, people, want, only } from "kit";

const item = (label, control) => (
  <Form layout="vertical">
    <Form.Item label={label} name="field">
      {control}
    </Form.Item>
  </Form>
);
const table = (props) => (
  <Table
    pagination={false}
    dataSource={people}
    columns={[
      { title: "Name", dataIndex: "name" },
      { title: "Age", dataIndex: "age", sorter: (a, b) => a.age - b.age },
    ]}
    {...props}
  />
);
const widgets = {
  //@ select | select "Fruit" "Grape"
  //@ select.twice | select "Fruit" "Grape" | select "Fruit" "Grape"
  //@ select.clicks | click "Fruit" | click "Grape"
  select: () => item("Fruit", <Select options={opts(fruits)} onChange={(v) => only("Grape", v)} />),
  //@ multi | select "Fruit" "Grape"
  multi: () => item("Fruit", <Select mode="multiple" options={opts(fruits)} onChange={(v) => only("Grape", v)} />),
  //@ big | select "Product" "Item 873"
  big: () => item("Product", <Select showSearch options={opts(many)} onChange={(v) => only("Item 873", v)} />),
  //@ bigplain | select "Product" "Item 873"
  bigplain: () => item("Product", <Select options={opts(many)} onChange={(v) => only("Item 873", v)} />),
  //@ redate | fill "Start date" "2031-03-14" | click "Save"
  redate: () =>
    item("Start date", <DatePicker defaultValue={dayjs("2030-01-05")} onChange={(_, v) => only("2031-03-14", v)} />),
  //@ wideslider | fill "Budget" "3250"
  wideslider: () => item("Budget", <Slider max={5000} step={10} onChangeComplete={(v) => want("3250", v)} />),
  //@ autocomplete | fill "Fruit" "Gra" | click "Grapefruit"
  autocomplete: () =>
    item("Fruit", <AutoComplete options={opts(fruits)} filterOption onSelect={(v) => only("Grapefruit", v)} />),
  //@ tags | fill "Tags" "urgent" | press "Enter" | see "urgent"
  tags: () => item("Tags", <Select mode="tags" onChange={(v) => want("urgent", v)} />),
  //@ date | fill "Start date" "2031-03-14" | click "Save"
  //@ date.clicks | click "Start date" | click "14"
  date: () =>
    item(
      "Start date",
      <DatePicker defaultPickerValue={dayjs("2031-03-01")} onChange={(_, v) => only("2031-03-14", v)} />,
    ),
  //@ range | fill "Stay" "2031-03-14" | fill "End date" "2031-03-20" | click "Save"
  range: () => item("Stay", <DatePicker.RangePicker onChange={(_, v) => want("2031-03-14,2031-03-20", v)} />),
  //@ time | fill "Start time" "18:30:00" | click "OK"
  time: () => item("Start time", <TimePicker onChange={(_, v) => only("18:30:00", v)} />),
  //@ slider | fill "Volume" "70"
  slider: () => item("Volume", <Slider onChange={(v) => want("70", v)} />),
  //@ switch | check "Alerts"
  switch: () => item("Alerts", <Switch onChange={(v) => want("true", v)} />),
  //@ rating | check "star" 4
  rating: () => item("Quality", <Rate onChange={(v) => only("4", v)} />),
  //@ number | fill "Guests" "12"
  number: () => item("Guests", <InputNumber min={2} max={20} onChange={(v) => want("12", v)} />),
  //@ cascader | click "City" | click "Europe" | click "Norway" | click "Bergen"
  cascader: () => item("City", <Cascader options={places} onChange={(v) => only("Europe,Norway,Bergen", v)} />),
  //@ treeselect | select "City" "Bergen"
  treeselect: () =>
    item("City", <TreeSelect treeData={places} treeDefaultExpandAll onChange={(v) => only("Bergen", v)} />),
  //@ tree | check "Bergen"
  tree: () => <Tree checkable defaultExpandAll treeData={places} onCheck={(v) => only("Bergen", v)} />,
  //@ tabs | click "Billing" | see "Billing pane"
  tabs: () => (
    <Tabs
      items={["Profile", "Billing"].map((t) => ({ key: t, label: t, children: t + " pane" }))}
      onChange={(v) => only("Billing", v)}
    />
  ),
  //@ menu | hover "Places" | hover "Europe" | hover "Norway" | click "Bergen"
  menu: () => (
    <Dropdown menu={{ items: places, onClick: (e) => only("Bergen", e.key) }}>
      <Button>Places</Button>
    </Dropdown>
  ),
  //@ modal | click "Delete file" | click "OK" | see "File deleted"
  modal: () => (
    <Button
      onClick={() =>
        Modal.confirm({
          title: "Are you sure?",
          onOk() {
            only("yes", "yes");
            message.success("File deleted");
          },
          onCancel() {
            only("yes", "no");
          },
        })
      }
    >
      Delete file
    </Button>
  ),
  //@ row | check "Select row" 2
  row: () => table({ rowSelection: { onChange: (v) => only("Grace", v) } }),
  //@ sort | click "Age"
  sort: () => table({ onChange: (_, __, s) => only("ascend", s.order) }),
  //@ upload | upload "Click to Upload" "note.txt"
  upload: () => (
    <Upload beforeUpload={() => false} onChange={(e) => only("note.txt", e.file.name)}>
      <Button>Click to Upload</Button>
    </Upload>
  ),
};
createRoot(app).render(widgets[widget]());

import { useState } from "react";
import { createRoot } from "react-dom/client";
import * as M from "@mui/material";
import { LocalizationProvider, DatePicker, TimePicker } from "@mui/x-date-pickers";
import { AdapterDayjs } from "@mui/x-date-pickers/AdapterDayjs";
import { RichTreeView } from "@mui/x-tree-view";
import dayjs from "dayjs";
import { widget, app, fruits, many, places, want, only } from "kit";

const items = fruits.map((f) => (
  <M.MenuItem key={f} value={f}>
    {f}
  </M.MenuItem>
));
const Select = (p) => (
  <M.FormControl fullWidth>
    <M.InputLabel id="l">Fruit</M.InputLabel>
    <M.Select labelId="l" label="Fruit" {...p}>
      {items}
    </M.Select>
  </M.FormControl>
);
const field = (label) => (p) => <M.TextField {...p} label={label} />;
const widgets = {
  //@ select | select "Fruit" "Grape"
  //@ select.twice | select "Fruit" "Grape" | select "Fruit" "Grape"
  //@ select.clicks | click "Fruit" | click "Grape"
  select: () => <Select defaultValue="" onChange={(e) => only("Grape", e.target.value)} />,
  //@ multi | select "Fruit" "Grape"
  multi: () => <Select multiple defaultValue={[]} onChange={(e) => only("Grape", e.target.value)} />,
  //@ big | select "Product" "Item 873"
  big: () => <M.Autocomplete options={many} renderInput={field("Product")} onChange={(_, v) => only("Item 873", v)} />,
  //@ autocomplete | fill "Fruit" "Gra" | click "Grapefruit"
  autocomplete: () => (
    <M.Autocomplete options={fruits} renderInput={field("Fruit")} onChange={(_, v) => only("Grapefruit", v)} />
  ),
  //@ tags | fill "Tags" "urgent" | press "Enter"
  tags: () => (
    <M.Autocomplete
      multiple
      freeSolo
      options={[]}
      defaultValue={["bug"]}
      renderInput={field("Tags")}
      onChange={(_, v) => want("bug,urgent", v)}
    />
  ),
  //@ date | fill "Start date" "03/14/2031"
  //@ date.parts | fill "Month" "03" | fill "Day" "14" | fill "Year" "2031"
  //@ date.clicks | click "Choose date" | click "14"
  date: () => (
    <DatePicker
      label="Start date"
      referenceDate={dayjs("2031-03-01")}
      onChange={(v) => want("2031-03-14", v?.format("YYYY-MM-DD"))}
    />
  ),
  //@ time | fill "Start time" "06:30 PM"
  time: () => <TimePicker label="Start time" onChange={(v) => want("18:30", v?.format("HH:mm"))} />,
  //@ slider | fill "Volume" "70"
  slider: () => <M.Slider aria-label="Volume" defaultValue={30} onChange={(_, v) => want("70", v)} />,
  //@ wideslider | fill "Budget" "3250"
  wideslider: () => <M.Slider aria-label="Budget" max={5000} step={10} onChangeCommitted={(_, v) => want("3250", v)} />,
  //@ switch | check "Alerts"
  switch: () => <M.FormControlLabel label="Alerts" control={<M.Switch onChange={(_, v) => want("true", v)} />} />,
  //@ rating | check "4 Stars"
  rating: () => (
    <>
      <M.Typography component="legend">Quality</M.Typography>
      <M.Rating name="q" defaultValue={2} onChange={(_, v) => only("4", v)} />
    </>
  ),
  //@ tree | click "Europe" | click "Norway" | click "Bergen"
  tree: () => <RichTreeView items={places} onSelectedItemsChange={(_, v) => want("Bergen", v)} />,
  //@ modal | click "Delete file" | click "Confirm" | see "File deleted"
  modal() {
    const [at, go] = useState();
    return (
      <>
        <M.Button onClick={() => go("ask")}>Delete file</M.Button>
        <M.Dialog open={at == "ask"} onClose={() => go()}>
          <M.DialogTitle>Are you sure?</M.DialogTitle>
          <M.DialogActions>
            <M.Button onClick={() => only("yes", "no")}>Cancel</M.Button>
            <M.Button
              onClick={() => {
                go("done");
                only("yes", "yes");
              }}
            >
              Confirm
            </M.Button>
          </M.DialogActions>
        </M.Dialog>
        <M.Snackbar open={at == "done"} message="File deleted" />
      </>
    );
  },
  //@ upload | upload "Upload files" "note.txt"
  upload: () => (
    <M.Button component="label" role={undefined} variant="contained" tabIndex={-1}>
      Upload files
      <input
        type="file"
        onChange={(e) => only("note.txt", e.target.files[0].name)}
        style={{
          clip: "rect(0 0 0 0)",
          clipPath: "inset(50%)",
          height: 1,
          overflow: "hidden",
          position: "absolute",
          bottom: 0,
          left: 0,
          whiteSpace: "nowrap",
          width: 1,
        }}
      />
    </M.Button>
  ),
};
const Widget = widgets[widget];
createRoot(app).render(
  <LocalizationProvider dateAdapter={AdapterDayjs}>
    <Widget />
  </LocalizationProvider>,
);

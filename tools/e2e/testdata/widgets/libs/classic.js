// Widgets that need no framework: Bootstrap, flatpickr and Choices.

import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
import Choices from "choices.js";
import "choices.js/public/assets/styles/choices.css";
import "bootstrap/dist/css/bootstrap.css";
import "bootstrap";
import { widget, app, fruits, want, only } from "kit";
const selectWith = (attributes) =>
  `<label for=f>Fruit</label><select id=f ${attributes}><option value="">Choose</option>${fruits.map((f) => `<option>${f}</option>`).join("")}</select>`;
const widgets = {
  //@ flat | click "Start" | click "March 14, 2031"
  flat() {
    app.innerHTML = "<label>Start</label><input id=f>";
    flatpickr("#f", { defaultDate: "2031-03-02", onChange: (_, v) => only("2031-03-14", v) });
  },
  //@ inline | click "March 14, 2031" | see "highlighted"
  inline() {
    app.innerHTML = "<input id=f>";
    flatpickr("#f", { inline: true, defaultDate: "2031-03-02", onChange: (_, v) => only("2031-03-14", v) });
  },
  //@ choices | select "Fruit" "Grape" | select "Fruit" "Grape"
  //@ choices.clicks | click "Fruit" | click "Grape"
  choices() {
    app.innerHTML = selectWith("");
    new Choices("#f");
    app.onchange = (e) => e.target.id == "f" && only("Grape", e.target.value);
  },
  //@ choicesmulti | select "Fruit" "Grape" | select "Fruit" "Grape"
  choicesmulti() {
    app.innerHTML = selectWith("multiple");
    new Choices("#f");
    app.onchange = (e) => e.target.id == "f" && only("Grape", e.target.value);
  },
  //@ dropdown | select "Fruit" "Grape"
  dropdown() {
    app.innerHTML = `<div class=dropdown><button class="btn btn-primary dropdown-toggle" data-bs-toggle=dropdown aria-expanded=false>Fruit</button><ul class=dropdown-menu>${fruits.map((f) => `<li><a class=dropdown-item href=#>${f}</a>`).join("")}</ul></div>`;
    app.onclick = (e) => e.target.matches("a") && only("Grape", e.target.text);
  },
  //@ floating | click "Email" | fill "Email" "a@b.c"
  floating() {
    app.innerHTML =
      '<div class=form-floating><input class=form-control placeholder="name@example.com"><label>Email</label></div>';
    app.oninput = (e) => want("a@b.c", e.target.value);
  },
  //@ toggle | check "Large"
  toggle() {
    app.innerHTML = ["Small", "Large"]
      .map(
        (s) =>
          `<input type=radio class=btn-check name=s id=${s}><label class="btn btn-outline-primary" for=${s}>${s}</label>`,
      )
      .join("");
    app.onchange = (e) => only("Large", e.target.id);
  },
};
widgets[widget]();

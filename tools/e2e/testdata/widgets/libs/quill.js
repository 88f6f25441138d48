import Quill from "quill";
import "quill/dist/quill.snow.css";
import { app, want } from "kit";

//@ editor | fill "Message" "First line\nSecond line"
app.innerHTML = '<div id="e"><p>Old <b>draft</b></p><p>More</p></div>';
const quill = new Quill("#e", { theme: "snow", modules: { toolbar: [["bold", "italic"]] } });
quill.root.setAttribute("aria-label", "Message");
quill.on("text-change", () => want("First line\nSecond line", quill.getText().trim()));

import { table } from "../testdata/table";
import { isIdentifying, maskVolatile } from "./naming";

table(maskVolatile, [
  ["a time of day", "Call at 9:30 pm", "Call at …"],
  ["an age", "Ann, 5 minutes ago", "Ann, …"],
  ["just now", "Ann just now", "Ann …"],
  ["a leading currency", "Lamp $1,200.50", "Lamp …"],
  ["a trailing currency", "Lamp 12 EUR", "Lamp …"],
  ["a bare price", "Lamp 12.50", "Lamp …"],
  ["a badge", "Inbox (3)", "Inbox …"],
  ["a count", "Post, 12 comments", "Post, …"],
  ["an identifier stays", "Invoice 301", "Invoice 301"],
  ["a version stays", "v1.20.3", "v1.20.3"],
]);

table(isIdentifying, [
  ["a name", "Ada Lovelace", true],
  ["a name that contains a state", "Open Source Weekly", true],
  ["only a price", "$12.50", false],
  ["only an age", "2 hours ago", false],
  ["a field's label", "Owner:", false],
  ["a state", "● In progress", false],
  ["a labelled, negated state", "Status: not paid", false],
  ["a participle", "Queued", false],
]);

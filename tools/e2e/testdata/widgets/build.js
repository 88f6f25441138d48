// Turns each file in libs/ into a bundle and its test cases, in cases/. "make widgets" runs it.
//
// A file shows one of its widgets, the one that `widget` in kit.js names. A case is a comment in the file:
//
//   //@ WIDGET[.VARIANT] | verb "name" "text" | verb "name" | ...
//
// The verbs are those of the gauntlet (bridge/browsertest/gauntlet.go). A bare number in a step is its "nth".

import { buildSync } from "esbuild";
import fs from "node:fs";
import path from "node:path";

const here = import.meta.dirname;
const output = path.join(here, "cases");
const VERBS_WITHOUT_TARGET = ["press", "see", "not_see", "wait_text"];
/** The field that a step's second text goes into, where that is not "text". */
const SECOND_FIELD = { drag: "to", upload: "file" };

function parseStep(source) {
  const [verb, ...words] = source.match(/"[^"]*"|\S+/g);
  const [first, second] = words.filter((word) => word.startsWith('"')).map((word) => JSON.parse(word));
  if (VERBS_WITHOUT_TARGET.includes(verb)) return { do: verb, text: first };
  const nth = words.find((word) => !word.startsWith('"'));
  return { do: verb, name: first, [SECOND_FIELD[verb] ?? "text"]: second, nth: nth && Number(nth) };
}

function bundle(source, library) {
  buildSync({
    entryPoints: [source],
    outfile: path.join(output, "bundles", `${library}.js`),
    bundle: true,
    minify: true,
    jsx: "automatic",
    logLevel: "error",
    alias: { kit: path.join(here, "kit.js") },
    loader: { ".png": "dataurl" },
    // Some libraries read other settings from process.env than the ones below.
    banner: { js: "globalThis.process = { env: {} };" },
    define: {
      "process.env.NODE_ENV": '"production"',
      __VUE_OPTIONS_API__: "true",
      __VUE_PROD_DEVTOOLS__: "false",
      __VUE_PROD_HYDRATION_MISMATCH_DETAILS__: "false",
    },
  });
}

/** Returns a case's page. Its Save button gives a step somewhere to move the focus to. */
function pageFor(library, widget) {
  const hasStyles = fs.existsSync(path.join(output, "bundles", `${library}.css`));
  return `<!doctype html><html lang=en><meta charset=utf-8><title>Form</title>
${hasStyles ? `<link rel=stylesheet href="../bundles/${library}.css">` : ""}
<body data-widget="${widget}" style="margin:24px;font-family:sans-serif">
<h1>Form</h1><div id=app style="width:560px"></div><button style="position:absolute;top:40px;right:40px">Save</button>
<script src="../bundles/${library}.js"></script>
`;
}

function writeCase(library, name, steps) {
  const folder = path.join(output, `${library}--${name}`);
  const write = (file, content) => fs.writeFileSync(path.join(folder, file), content);
  fs.mkdirSync(folder, { recursive: true });
  write("case.json", JSON.stringify({ steps, reports: ["ok"], never: ["wrong"] }));
  write("index.html", pageFor(library, name.split(".")[0]));
  for (const { file } of steps) {
    if (file) write(file, "hello\n");
  }
}

for (const file of fs.readdirSync(path.join(here, "libs"))) {
  const source = path.join(here, "libs", file);
  const library = path.parse(file).name;
  bundle(source, library);
  for (const [, name, steps] of fs.readFileSync(source, "utf8").matchAll(/^\s*\/\/@ (\S+) \| (.*)$/gm)) {
    writeCase(library, name, steps.split(" | ").map(parseStep));
  }
}

// Prints a line for each deployed node: its name, its code, where it is wired to, and how many messages it received.
import { readFileSync } from "node:fs";

const nodes = JSON.parse(readFileSync("flows.json", "utf8")).filter((node) => node.wires);
const log = readFileSync("node-red.log", "utf8").split("\n");
for (const node of nodes) {
  const targets = node.wires.flat().map((id) => nodes.find((other) => other.id === id).type);
  const received = log.filter((line) => line.includes(node.id) && line.includes(`node.${node.type}.receive`));
  const code = node.func ? ` ${JSON.stringify(node.func)}` : "";
  console.log(`${node.type} "${node.name}"${code} -> [${targets}], received ${received.length}`);
}

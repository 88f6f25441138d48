// Searches the bundled travel site for flights, through gw-mcp, with the official TypeScript SDK's client.
// Run "npm ci" first, and have gw-mcp on PATH. Given the URL of "gw-mcp --http", it uses that, with GW_MCP_TOKEN.

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";

const [url] = process.argv.slice(2);
const client = new Client({ name: "flight-search", version: "1" }, { capabilities: { roots: {} } });
// Gateway opens files only under the client's folders.
client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: new URL("travel", import.meta.url).href }] }));
await client.connect(
  url
    ? new StreamableHTTPClientTransport(new URL(url), {
        requestInit: { headers: { Authorization: `Bearer ${process.env.GW_MCP_TOKEN}` } },
      })
    : new StdioClientTransport({ command: "gw-mcp", args: ["--tools", "core"], env: process.env }),
);
await client.listTools();

/** @type {(name: string, args: Record<string, unknown>) => Promise<string>} */
async function call(name, args) {
  const { content, isError } = await client.callTool({ name, arguments: args });
  console.log(`> ${name} ${JSON.stringify(args)}\n${content[0].text}\n`);
  if (isError) throw new Error(`${name} failed`);
  return content[0].text;
}

/** @type {(view: string, name: string) => number} */
const mark = (view, name) => Number(new RegExp(`\\[#(\\d+) (?:\\w+ )?"${name}`).exec(view)?.[1]);

try {
  await call("navigate_to", { url: new URL("travel/index.html", import.meta.url).href });
  const link = await call("find", { role: "link", name: "flights" });
  const form = await call("act", { mark_id: mark(link, "Search flights"), await_conditions: [{ selector: "#to" }] });
  const list = await call("act", {
    action: "fill",
    mark_id: mark(form, "Destination"),
    text: "Li",
    await_conditions: [{ selector: "[role=option]", text: "Lisbon" }],
  });
  await call("act", { steps: [{ mark_id: mark(list, "Lisbon") }, { mark_id: mark(form, 'Search"') }] });
  await call("wait_for", {
    conditions: [{ count: { selector: ".flight-card", min: 3 } }, { network_idle: true }],
    require: "all",
  });
  await call("expect", { conditions: [{ text: "5 flights to Lisbon (LIS)" }] });
} finally {
  await client.close();
}

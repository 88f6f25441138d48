// A small shop with six planted faults, each marked FAULT. This server is also its API.
import react from "@vitejs/plugin-react";

function serveApi(server) {
  server.middlewares.use("/api/orders", (_request, response) => {
    response.writeHead(422, { "Content-Type": "application/json" });
    response.end(JSON.stringify({ error: "quantity must be a number" }));
  });
  server.middlewares.use("/api/offer", (_request, response) => {
    setTimeout(() => response.end("Free delivery this week"), 300);
  });
  server.middlewares.use("/api/rates", (_request, response) => response.end("{}"));
}

export default {
  plugins: [react(), { name: "api", configureServer: serveApi, configurePreviewServer: serveApi }],
  server: { host: "127.0.0.1", cors: false },
  preview: { host: "127.0.0.1", cors: false },
  build: { sourcemap: true },
  css: { devSourcemap: true },
};

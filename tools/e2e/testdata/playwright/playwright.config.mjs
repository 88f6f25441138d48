// Runs exported recipes in the tests' browser. Those in the folder "broken" are meant to fail, so they wait less.
const waiting = (timeout) => ({ expect: { timeout }, use: { actionTimeout: timeout } });

export default {
  workers: 2,
  timeout: 120_000,
  reporter: "json",
  use: { launchOptions: { executablePath: process.env.GW_CHROME } },
  projects: [
    { name: "working", testIgnore: "**/broken/**", ...waiting(15_000) },
    { name: "broken", testMatch: "**/broken/**/*.spec.*", ...waiting(3000) },
  ],
};

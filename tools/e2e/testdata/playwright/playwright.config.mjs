// Runs exported recipes in the tests' browser. Those in the folder "broken" are meant to fail, so they wait less.
const patience = (milliseconds) => ({ expect: { timeout: milliseconds }, use: { actionTimeout: 3 * milliseconds } });

export default {
  workers: 2,
  timeout: 120_000,
  reporter: "json",
  use: { launchOptions: { executablePath: process.env.GW_CHROME } },
  projects: [
    { name: "working", testIgnore: "**/broken/**", ...patience(Number(process.env.PATIENCE_MS ?? 15_000)) },
    { name: "broken", testMatch: "**/broken/**/*.spec.*", ...patience(700) },
  ],
};

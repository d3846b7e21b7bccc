import { execSync } from "node:child_process";

import { defineConfig } from "@playwright/test";

// The headless shell builds no browser window around each page, and so takes half the work.
const chromium =
  process.env.CHROMIUM ??
  execSync("command -v chromium-headless-shell || command -v chromium", { encoding: "utf8" }).trim();

/** Browsers trust localhost with more than they give a server on the Wi-Fi. */
export const SHARED_NAME = "classroom.test";

export default defineConfig({
  testMatch: "*.{spec,bench,film}.js",
  workers: 2,
  forbidOnly: true,
  reporter: "list",
  timeout: 60_000,
  expect: { timeout: 15_000 },
  projects: [
    { name: "chromium", testIgnore: "engines/**" },
    { name: "firefox", testDir: "engines" },
    { name: "webkit", testDir: "engines" },
  ],
  use: {
    viewport: { width: 1440, height: 900 },
    colorScheme: "dark",
    launchOptions: {
      executablePath: chromium,
      args: [`--host-resolver-rules=MAP ${SHARED_NAME} 127.0.0.1`, "--no-proxy-server"],
    },
  },
});

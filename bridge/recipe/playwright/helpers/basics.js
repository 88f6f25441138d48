import { test } from "@playwright/test";
import { dirname } from "node:path";
import { resolve } from "node:path";

/**
 * Fails the test for lack of an environment variable.
 * @param {string} name
 * @returns {never}
 */
export function missing(name) {
  throw new Error(`Set the environment variable ${name}.`);
}

/**
 * Fails the test at a step that must be written by hand.
 * @param {string} explanation
 */
export function noEquivalent(explanation) {
  throw new Error(explanation);
}

/**
 * Resolves a path from this file's folder.
 * @param {string} path
 */
export function besideTest(path) {
  return resolve(dirname(test.info().file), path);
}

/**
 * Adds a value to the test's report.
 * @param {string} name
 * @param {unknown} value
 */
export function attach(name, value) {
  return test.info().attach(name, { body: JSON.stringify(value ?? null), contentType: "application/json" });
}

/**
 * Lengthens the test's time limit, if it has one.
 * @param {number} milliseconds
 */
export function allowTime(milliseconds) {
  if (test.info().timeout > 0) test.setTimeout(test.info().timeout + milliseconds);
}

/**
 * Reports whether all of some assertions pass.
 * @param {Promise<unknown>[]} assertions
 */
export async function holds(...assertions) {
  const results = await Promise.allSettled(assertions);
  return results.every(({ status }) => status === "fulfilled");
}

/**
 * Returns a pattern for any text that contains the given one.
 * @param {string} text
 */
export function containing(text, flags = "") {
  const literal = text.trim().replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(literal.replace(/\s+/g, "\\s+"), flags);
}

/**
 * Returns the settings of one of Playwright's devices, for whichever browser runs the test.
 * @param {typeof import("@playwright/test").devices} devices
 * @param {string} name
 */
export function deviceNamed(devices, name) {
  const found = Object.entries(devices).find(([key]) => key.toLowerCase() === name.toLowerCase());
  if (!found) throw new Error(`Playwright has no device named ${name}.`);
  const { defaultBrowserType: _, ...settings } = found[1];
  return settings;
}

import { table } from "../testdata/table";
import { AGE_ANSWER, AGE_DEMAND, CAPTCHA_DEMAND, CHALLENGE_URL, HUMAN_CLAIM, QUICK_FILTER } from "./gatewords";

/** Classifies a page's text as gate.ts does, which looks for demands only in text that passes the quick filter. */
function demandIn(text) {
  if (!QUICK_FILTER.test(text)) return "";
  if (CAPTCHA_DEMAND.test(text)) return "captcha";
  return AGE_DEMAND.test(text) ? "age" : "";
}

table(demandIn, [
  ["a human check", "Please verify that you’re not a robot.", "captcha"],
  ["a picture grid", "Select all squares with buses", "captcha"],
  ["a slider", "Slide right to complete the puzzle", "captcha"],
  ["an age question", "Are you over 21?", "age"],
  ["an age statement", "I confirm that I am at least 18", "age"],
  ["German", "Bist du schon 16?", "age"],
  ["French", "Avez-vous l’âge légal ?", "age"],
  ["Japanese", "18歳以上ですか", "age"],
  ["a shop for robots", "Robot vacuums, 18 in stock", ""],
  ["another number", "Are you over 180 cm? Adult sizes", ""],
]);

const isHumanClaim = (name) => HUMAN_CLAIM.test(name);

table(isHumanClaim, [
  ["the usual label", "I'm not a robot", true],
  ["a button", "Click to verify you are human!", true],
  ["the start of a headline", "I am human, and other stories", false],
]);

const isAgeAnswer = (name) => AGE_ANSWER.test(name);

table(isAgeAnswer, [
  ["yes", "Yes, let me in", true],
  ["an age", "18 or older", true],
  ["Spanish", "Sí", true],
  ["a refusal", "No, I am under 18", false],
  ["a longer word", "January sale", false],
]);

const isChallengeUrl = (url) => CHALLENGE_URL.test(url);

table(isChallengeUrl, [
  ["a widget's path", "https://example.test/recaptcha/api2/anchor?k=1", true],
  ["a vendor's host", "https://geetest.example.test/frame", true],
  ["an article", "https://example.test/blog/captchas-explained", false],
]);

// The URLs and phrases by which gate.ts recognises CAPTCHAs and age checks.

import { anyOf } from "../dom/text";

/** The URL of a CAPTCHA's frame. */
export const CHALLENGE_URL = anyOf(
  /\/recaptcha\/(?:api2|enterprise)\/(?:anchor|bframe)/,
  /^[^/]*\/\/[^/]*(?:captcha|challenges\.cloudflare\.com|arkoselabs|geetest|awswaf)/,
  /\/(?:re|h)?captcha(?:[/?.#]|$)/,
);

/** The title of a CAPTCHA's frame. */
export const CHALLENGE_TITLE = anyOf(
  /^(?:re|h)?captcha(?: (?:challenge|widget|verification).*)?$/,
  /^widget containing /,
  /^(?:human )?verification challenge$/,
);

const CLAIMS = anyOf(
  /i(?:['’]m| am) (?:not a (?:ro)?bot|(?:a )?human)/,
  "(?:click to )?(?:verify|confirm|prove) (?:that )?(?:you|i)(?: are| am|['’]re|['’]m) " +
    "(?:(?:a )?human|not a (?:ro)?bot)",
  /ich bin kein roboter|je ne suis pas un robot|no soy un robot|não sou um robô/,
  /я не робот|我不是机器人|私はロボットではありません/,
);

/** The whole name of a control by which a person claims to be human. */
export const HUMAN_CLAIM = new RegExp(String.raw`^(?:${CLAIMS.source})\W*$`, "i");

/** The label of a field for the text in a picture. */
export const TRANSCRIBE_PROMPT = anyOf(
  String.raw`(?:enter|type)\b.{0,30}\b(?:characters|letters|text|code|words|digits|numbers)\b` +
    String.raw`.{0,30}\b(?:image|picture|see|shown|above|below)`,
  /captcha|验证码|画像認証/,
);

/** A page's demand that the visitor prove to be human. */
export const CAPTCHA_DEMAND = anyOf(
  /(?:verify|verifying|confirm|prove|make sure) (?:that )?you(?: are|['’]re) (?:(?:a )?human|not a (?:ro)?bot)/,
  /are you (?:a )?(?:human|robot)\?/,
  /checking (?:if the site connection is secure|your browser before)/,
  /press (?:&|and) hold.{0,40}(?:human|bot)/,
  /(?:select|click) (?:all|each) (?:the )?(?:images?|squares?|pictures?) (?:with|containing|that)/,
  /(?:slide|drag).{0,30}(?:complete the puzzle|to verify)/,
  /unusual traffic from your/,
  /(?:complete|solve) the (?:security check|captcha)/,
);

/** The minimum ages that are recognised: 16, 18, 19, 20, 21 and 25. */
const YEARS = String.raw`(?:1[689]|2[015])\b`;

/** A page's question about the visitor's age. */
export const AGE_DEMAND = anyOf(
  "(?:are you|you(?: must| have to| need to) be|" +
    String.raw`(?:confirm|certify|verify|affirm)\w* (?:that )?(?:you are|you['’]re|i am)) ` +
    `(?:over |at least |aged |older than |the age of )*(?:${YEARS}|of (?:legal|age)|old enough|an adult)`,
  /(?:verify|confirm) your age|age (?:verification|check|gate)|legal (?:drinking|smoking) age/,
  /(?:date|year) of birth to (?:enter|continue|view|access)/,
  `(?:bist du|sind sie) (?:schon |bereits |mindestens |über )*(?:${YEARS}|volljährig)`,
  `avez-vous (?:plus de |au moins )?(?:${YEARS}|l['’]âge légal)`,
  /(?:eres|es usted) mayor de/,
  `(?:tem mais de|hai (?:almeno|più di)) ${YEARS}`,
  /(?:18|20)歳以上ですか|年齢(?:確認|認証)|年满18/,
);

/** The name of a control that passes an age check. */
export const AGE_ANSWER = anyOf(
  /^(?:yes|enter|i am|i['’]m|i agree|agree|confirm|verify|continue|proceed|submit|over|view page|ja|oui|sim)\b/,
  /^(?:s[íì](?![a-z])|\d\d|はい|是|我已)/,
);

/**
 * A test that is cheap enough to run on a page's whole textContent, in which the words of adjacent blocks run together.
 * A page that fails it is not checked for the demands above.
 */
export const QUICK_FILTER = anyOf(
  /human|robot| bot|captcha|checking |(?:select|click) (?:all|each)|puzzle|to verify|unusual traffic|security check/,
  / age|age (?:veri|check|gate)|(?<!\d)(?:1[689]|2[015])(?!\d)|adult|old enough|of birth/,
  /volljährig|âge|mayor de|歳|年齢|年满/,
);

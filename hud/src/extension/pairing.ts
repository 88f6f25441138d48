// Pairing the extension with a host. The service worker and the side panel share the stored pairing.

/** A paired host's address, and the bearer token that it has issued. */
export interface Pairing {
  host: string;
  token: string;
}

/** A pairing code is the host's port and a single-use secret. */
const CODE_PATTERN = /^(\d{1,5})-(\w+)$/;
const CHALLENGE_TIMEOUT_MS = 5000;

/** Exchanges a pairing code for a token, and stores the pairing. It throws an error that can be shown to the person. */
export async function pair(code: string): Promise<void> {
  const [, port, secret] = CODE_PATTERN.exec(code.trim()) ?? [];
  if (!secret) throw new Error("That is not a code from gw-browser attach --extension.");
  const host = `127.0.0.1:${port}`;
  const request = { method: "POST", headers: { Authorization: `Bearer ${secret}` } };
  const response = await fetch(`http://${host}/pair`, request).catch(() => null);
  if (!response) throw new Error("Gateway is not running.");
  if (!response.ok) throw new Error("That code has been used, or has run out.");
  const token = await response.text();
  await chrome.storage.local.set({ pairing: { host, token } });
}

/** Returns the stored pairing, if there is one. */
export async function loadPairing(): Promise<Pairing | undefined> {
  const stored = await chrome.storage.local.get<{ pairing?: Pairing }>("pairing");
  return stored.pairing;
}

/**
 * Reports whether the program at the pairing's address is the paired host. Any program could take the port while the
 * host is down, so call this before sending the token or obeying commands. The host proves that it knows the token by
 * signing a random challenge, with the token's hash as the HMAC key.
 */
export async function verifyHost({ host, token }: Pairing): Promise<boolean> {
  const encoder = new TextEncoder();
  const challenge = crypto.randomUUID();
  const tokenHash = await crypto.subtle.digest("SHA-256", encoder.encode(token));
  const key = await crypto.subtle.importKey("raw", tokenHash, { name: "HMAC", hash: "SHA-256" }, false, ["verify"]);
  const request = { method: "POST", body: challenge, signal: AbortSignal.timeout(CHALLENGE_TIMEOUT_MS) };
  const response = await fetch(`http://${host}/hello`, request).catch(() => null);
  if (!response) return false;
  const signature = await response.arrayBuffer();
  return crypto.subtle.verify("HMAC", key, signature, encoder.encode(challenge));
}

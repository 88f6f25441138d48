// The pairing with a host, which the worker and the panel share.

export interface Pairing {
  host: string;
  token: string;
}

const bytes = (text: string): Uint8Array<ArrayBuffer> => new TextEncoder().encode(text);

export async function pair(code: string): Promise<void> {
  const [, port, secret] = /^(\d{1,5})-(\w+)$/.exec(code.trim()) ?? [];
  if (!secret) throw new Error("That is not a code from gw-browser attach --extension.");
  const host = `127.0.0.1:${port}`;
  const response = await fetch(`http://${host}/pair`, {
    method: "POST",
    headers: { Authorization: `Bearer ${secret}` },
  }).catch(() => null);
  if (!response?.ok) throw new Error(response ? "That code has been used, or has run out." : "Gateway is not running.");
  await chrome.storage.local.set({ pairing: { host, token: await response.text() } });
}

export async function stored(): Promise<Pairing | undefined> {
  return (await chrome.storage.local.get<{ pairing?: Pairing }>("pairing")).pairing;
}

/** While the host is down, any program could take its port. So it must show that it knows the token before it is sent that, or obeyed. */
export async function isGenuine({ host, token }: Pairing): Promise<boolean> {
  const challenge = crypto.randomUUID();
  const key = await crypto.subtle.importKey(
    "raw",
    await crypto.subtle.digest("SHA-256", bytes(token)),
    { name: "HMAC", hash: "SHA-256" },
    false,
    ["verify"],
  );
  const answer = await fetch(`http://${host}/hello`, {
    method: "POST",
    body: challenge,
    signal: AbortSignal.timeout(5000),
  }).then(
    (response) => response.arrayBuffer(),
    () => null,
  );
  return answer !== null && crypto.subtle.verify("HMAC", key, answer, bytes(challenge));
}

export async function placeOrder(quantity: string): Promise<boolean> {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ quantity }) };
  const response = await fetch("/api/orders", request); // FAULT status
  return response.ok;
}

export async function loadRates(): Promise<unknown> {
  const otherOrigin = location.origin.replace("127.0.0.1", "localhost");
  const response = await fetch(`${otherOrigin}/api/rates`); // FAULT cors
  return response.json();
}

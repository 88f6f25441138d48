import { useEffect, useState } from "react";
import { loadRates, placeOrder } from "./api";
import { sortByPrice, total, type Tea } from "./cart";

const TEAS: Tea[] = [
  { name: "Sencha", price: 6.2 },
  { name: "Assam", price: 4.5 },
  { name: "Rooibos", price: 3.8 },
];

export function Shop() {
  const [teas, setTeas] = useState(TEAS);
  const [offer, setOffer] = useState("");
  const [status, setStatus] = useState("");
  useEffect(() => {
    void fetch("/api/offer").then(async (response) => setOffer(await response.text()));
  }, []);
  return (
    <main>
      {offer && <p className="offer">{offer}</p>}
      <h1>Tea shop, with teas from every corner of the world</h1>
      <section className="card">
        <h2>Teas</h2>
        <ul>
          {teas.map((tea) => (
            <li key={tea.name}>
              {tea.name}: {tea.price.toFixed(2)}
            </li>
          ))}
        </ul>
      </section>
      <input id="quantity" defaultValue="2" /> {/* FAULT label */}
      <button onClick={() => setStatus(`Total: ${total({})}`)}>Total</button>
      <button onClick={async () => setStatus((await placeOrder("two")) ? "Ordered" : "Not ordered")}>Order</button>
      <button onClick={() => loadRates().catch(() => setStatus("No rates"))}>Rates</button>
      <button onClick={() => setTeas(sortByPrice(teas))}>Sort</button>
      <p role="status">{status}</p>
    </main>
  );
}

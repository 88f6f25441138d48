export interface Tea {
  name: string;
  price: number;
}

export interface Cart {
  items?: Tea[];
}

export function total(cart: Cart): number {
  return cart.items!.reduce((sum, tea) => sum + tea.price, 0); // FAULT exception
}

export function sortByPrice(teas: Tea[]): Tea[] { // FAULT slow
  const end = performance.now() + 900;
  let sorted = teas;
  while (performance.now() < end) sorted = [...teas].sort((a, b) => a.price - b.price);
  return sorted;
}

# yaml-language-server: $schema=../docs/recipe.schema.json
version: 1
about: Search for flights, and give the three cheapest.
vars:
  city: Lisbon
  code: LIS
steps:
  - open: ./travel/flights.html
  - fill: {role: combobox, name: Destination, text: "${city}"}
  - click: {role: option, name: "${city} (${code})"}
  - click: {role: button, name: Search}
    then: {says: flights to}
  - extract: {kind: list, selector: .flight-card}
    as: flights
    sort: price
    first: 3

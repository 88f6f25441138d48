# yaml-language-server: $schema=../docs/recipe.schema.json
version: 1
about: Read a table, and act on each of its two cheapest rows.
steps:
  - open: ./shop/index.html
  - extract: table
    as: teas
  - for_each: teas
    as: tea
    sort: Price
    first: 2
    steps:
      - click: {role: button, name: Add, row: "${tea.Tea}"}
        then: {says: "basket ${tea.Tea}"}
  - get_element: "#basket"
    as: basket

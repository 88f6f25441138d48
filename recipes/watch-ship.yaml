# yaml-language-server: $schema=../docs/recipe.schema.json
version: 1
about: Wait for a text on a page to change, and give the new one.
vars:
  patience_ms: 60000
steps:
  - open: ./office/ship.html
  - get_element: "#state"
    as: before
  - wait_for:
      conditions: {selector: "#state", text: "${before}", not: true}
      timeout_ms: "${patience_ms}"
  - get_element: "#state"
    as: now

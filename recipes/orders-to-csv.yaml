# yaml-language-server: $schema=../docs/recipe.schema.json
version: 1
about: Get every page of a table. Run it with -o orders.csv.
steps:
  - open: ./office/orders.html
  - collect_all: table
    as: orders

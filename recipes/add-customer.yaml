# yaml-language-server: $schema=../docs/recipe.schema.json
version: 1
about: Fill in a form. Run it with --data customers.csv.
vars:
  name:
  email:
  country: Norway
steps:
  - open: ./office/customer.html
  - fill: {role: textbox, name: Name, text: "${name}"}
  - fill: {role: textbox, name: Email, text: "${email}"}
  - select: {role: combobox, name: Country, text: "${country}"}
  - click: {role: button, name: Add customer}
    then: {says: Added}
  - get_element: "[role=status]"
    as: answer

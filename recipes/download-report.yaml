# yaml-language-server: $schema=../docs/recipe.schema.json
version: 1
about: Sign in, download a month's report, and read it.
vars:
  user: ada
  password: {secret: true} # harbour-demo
  month: November
steps:
  - open: ./office/index.html
  # If the first of these is not there, none is run.
  - optional: true
    steps:
      - fill: {role: textbox, name: User name, text: "${user}"}
      - fill: {role: textbox, name: Password, text: "${password}"}
      - click: {role: button, name: Sign in}
        then: {says: Welcome}
  - click: {role: button, name: Download, row: "${month}"}
    then: {event: download}
  - read_download: {format: json}
    as: sales

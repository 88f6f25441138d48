version: 1
about: "Every kind of step, with \"quotes\", `backticks`\nand ${text} */"
vars:
  user: "it's `a` \"b\" ${c} \\n\nd\u2028(e"
  page: Mill Lane
  pin: {secret: true}
steps:
  - open: ./desk.html
  - {click: No thanks, optional: true}
  - optional: true
    steps:
      - click: {role: button, name: Remove, row: Bo}
      - click: {role: button, name: Remove, row: Ann Lee}
  - fill: {role: textbox, name: Street, section: Delivery, text: "12 ${page}"}
  - fill: {role: textbox, name: Note, text: "`$${x}` ${user}"}
  - fill: {name: PIN, text: "${pin}"}
  - upload: {role: button, name: Receipt, files: ./desk.yaml}
  - click: {role: button, name: Remove, row: Ann}
  - click: {role: button, name: "\"a\" `b` $${c} (d+)* \\ >> */"}
  - click: {role: button, name: Rename}
    then: {says: New name, event: dialog}
  - dialog: {accept: true, text: Taxes}
  - dialog: false
  - click: {role: button, name: Filters}
    then: {state: expanded}
  - click: {role: clickable, name: Plain text}
  - click: {role: button, name: Pay, frame: Payment}
    then: {says: Payment received}
  - click: {role: button, name: Help}
    then: {event: tab}
  - switch_tab: tab_2
  - wait_for: {url: "?help"}
  - close_tab
  - click: Save
    then: {event: change, no_alert: true}
  - expect: [{text: Changes saved}, {gone: .spinner}, {selector: .card, min: 3}, {text: (d+)+, not: true}]
  - evaluate_javascript: "[...events, billing.value, delivery.value, note.value, pin.value, receipt.files[0].name]"
    as: seen

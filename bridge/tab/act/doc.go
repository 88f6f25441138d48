// Package act performs actions, such as click and fill, in one tab. It keeps two promises: input never reaches the
// wrong element, and a step that did not work is never reported as a success.
//
// # The phases of a step
//
// Actor.Act takes a list of steps. runStep, in step.go, takes each step through these phases:
//
//	resolve  resolve.go  Find the one element that the step names, and choose the gesture that suits it.
//	aim      aim.go      Wait until the element is visible, enabled, still and uncovered. A dry run stops here.
//	send     send.go     Ask for permission, then send the input. A guard in the page verifies each event as it
//	                     arrives, and stops an event that would reach another element.
//	settle   settle.go   Wait for the requests, animations and DOM changes that the input has started.
//	verify   verify.go   Read the value back from the settled page, and check the outcome that a recipe expects.
//	report   report.go   Tell the observers about the step. After the last step, describe what has changed.
//
// # Adding an action
//
// Add a row to the table in actions.go, and a file with the row's resolve function and the gesture that it returns.
// Start from the row of click, which the person's policy guards. hover.go is the shortest gesture. CONTRIBUTING.md has
// the steps outside this package.
//
// # The other files
//
//   - click.go, hover.go, keyboard.go, check.go, select.go, fill.go, scroll.go, drag.go, upload.go and dialog.go have
//     the actions. The fill_*.go files enter text and read it back, and select_dropdown.go works a custom list.
//   - leftopen.go closes a field's popup that covers the next target.
//   - mouse.go and keyboard_held.go press and release in separate steps, and held.go keeps what is down in between.
//     textselection.go selects text.
//   - navigate.go, history.go and pagetool.go have the operations that are not steps. They settle and report in the
//     same way.
//   - optional.go skips a step whose target is not there. unread.go and landing.go serve plans, whose calls share one
//     reply.
//   - observer.go declares how recording, consent and memory follow an action from outside.
//   - authorize.go and pagestate.go connect an action to the person's policy and secrets.
package act

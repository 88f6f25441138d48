// Package agent groups the tools that choose their own next step.
//
//   - decide asks a back end typed questions about a page.
//   - drive works one tab towards a goal, a step at a time.
//   - task lets a language model work a whole task in a session of its own.
//
// It is in layer 4. It may import session, tab, layer 1, internal and libs.
package agent

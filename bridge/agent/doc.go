// Package agent groups the tools that choose their own next step.
//
//   - decide answers typed questions about a page, with a local ranker or a hosted model, and checks the answers.
//   - drive works one tab towards a goal, a step at a time, and looks for evidence that the goal is reached.
//   - task lets a language model carry out a whole task in a session of its own.
//
// It is in layer 4. It may import session, tab, layer 1, internal and libs.
package agent

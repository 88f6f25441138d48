// Package record collects the steps of a session, so that they can be saved as a recipe.
//
// A step names its target by meaning (role, name and surroundings) rather than by mark, and carries a check of its
// outcome, so that a replay can find the target again and notice a failure. Steps come from three sources:
//
//   - action.go observes the actions of agents, as package act reports them.
//   - person.go listens to the person's own input, while that is switched on.
//   - The host adds the calls of other tools, such as a navigation or an extraction.
//
// listener.go connects the first two to sessions and their tabs.
package record

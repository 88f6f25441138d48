package main

import (
	"strings"

	"gateway/libs/spelling"
)

// action describes one subcommand. Its name is the name of act's action.
type action struct{ name, usage, short, example string }

// command returns the subcommand's name, which has hyphens where the action's has underscores.
func (a action) command() string { return strings.ReplaceAll(a.name, "_", "-") }

var actions = []action{
	{"click", "TARGET", "Click", "12 --button right"},
	{"dblclick", "TARGET", "Double-click", "--name report.pdf"},
	{"hover", "TARGET", "Move the pointer onto an element", "12"},
	{"focus", "TARGET", "Give an element the focus, without clicking", "12"},
	{"check", "TARGET", "Check a box, radio button or switch", "--name 'Gift wrap'"},
	{"uncheck", "TARGET", "Uncheck a box or switch", "12"},
	{"fill", "TARGET TEXT", "Replace the text of a field or an editor", "12 ada@example.com"},
	{"type", "[TARGET] TEXT", "Add text to a field, by default the one with the focus", "12 ' and more'"},
	{"select", "TARGET OPTION...", "Choose options in a select or a custom dropdown", "12 Portugal"},
	{
		"upload",
		"[TARGET] FILE...",
		"Give files to a file input (by default the only one), a button or a drop zone",
		"12 cv.pdf",
	},
	{"drag", "TARGET TARGET", "Drag one element onto another", "12 15"},
	{"press", "[TARGET] KEY", "Press a key or chord", "Control+a"},
	{
		"select_text",
		"[TARGET] TEXT",
		"Select a text in a field or an editor, for the next key to act on",
		"12 'old words'",
	},
	{"mousedown", "TARGET", "Press a mouse button, and keep it down", "12"},
	{"mousemove", "TARGET", "Move the pointer, with any held button", "7 --offset 300,120"},
	{"mouseup", "[TARGET]", "Release the held mouse button, by default where the pointer is", "15"},
	{"keydown", "[TARGET] KEY", "Press a key, and keep it down", "Shift"},
	{"keyup", "KEY", "Release a held key", "Shift"},
	{
		"scroll",
		"[TARGET] [down|up|left|right|top|bottom] [PIXELS]",
		"Scroll the page, or the area around a target",
		"7 down 300",
	},
	{
		"dialog",
		"accept [TEXT] | dismiss",
		"Answer the page's dialog, or a prompt of the browser",
		"accept 'New name'",
	},
}

var directions = []string{"down", "up", "left", "right", "top", "bottom"}

// firstWords are the values that a shell offers for an action's first argument.
var firstWords = map[string][]string{"scroll": directions, "dialog": {"accept", "dismiss"}}

func lookUpAction(name string) (_ action, found bool) {
	for _, candidate := range actions {
		if spelling.Fold(candidate.name) == spelling.Fold(name) {
			return candidate, true
		}
	}
	return action{}, false
}

package input

// On macOS the system's menus and text bindings carry out the shortcuts with Command. Synthetic keys reach neither, so
// the key event must name the editing command itself.

// macShortcuts maps a key that is pressed with Command to its editing command. With Shift, a letter is in upper case.
var macShortcuts = map[string]string{
	"a":         "selectAll",
	"c":         "copy",
	"x":         "cut",
	"v":         "paste",
	"V":         "pasteAndMatchStyle",
	"z":         "undo",
	"Z":         "redo",
	"Backspace": "deleteToBeginningOfLine",
}

// macMoves are the shortcuts that move the caret. With Shift they extend the selection.
var macMoves = map[string]string{
	"ArrowLeft":  "moveToLeftEndOfLine",
	"ArrowRight": "moveToRightEndOfLine",
	"ArrowUp":    "moveToBeginningOfDocument",
	"ArrowDown":  "moveToEndOfDocument",
}

// macCommands returns the editing commands that macOS would run for a chord.
func macCommands(chord Chord) []string {
	if chord.modifiers()&^shift != meta {
		return nil
	}
	if command, isShortcut := macShortcuts[chord.key.Key]; isShortcut {
		return []string{command}
	}
	command, isMove := macMoves[chord.key.Key]
	if !isMove {
		return nil
	}
	if chord.modifiers()&shift != 0 {
		command += "AndModifySelection"
	}
	return []string{command}
}

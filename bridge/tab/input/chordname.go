package input

// String returns the chord with the standard names of its keys, such as "Control+ArrowUp".
func (c Chord) String() string {
	text := ""
	for _, modifier := range modifierKeys {
		if c.held&modifier.bit != 0 {
			text += modifier.key.Key + "+"
		}
	}
	if c.key.Key == " " {
		return text + "Space"
	}
	return text + c.key.Key
}

package catalog

// Prompt is one of the browser's own prompts, such as a request for a permission. Unlike a Dialog, it leaves the page
// usable: only the page's call that raised it is waiting.
type Prompt struct {
	// Type is a word such as "permission", "passkey-get" or "open-file".
	Type    string `json:"type"`
	Message string `json:"message"`
	// Hint says how the prompt can be answered.
	Hint string `json:"hint"`
}

// Prompts are the prompts that are open in a tab, oldest first.
type Prompts []Prompt

// Lines writes one line for each prompt.
func (prompts Prompts) Lines() string {
	var parts []string
	for _, prompt := range prompts {
		parts = append(parts, "prompt open: "+prompt.Message+"; "+prompt.Hint)
	}
	return lines(parts...)
}

package record

// Omission returns the record of something that was done, and that a recipe must not repeat.
// Saving names it, so that no step is lost without a word. Neither text may hold what was typed.
func Omission(what, why string) *Step {
	return &Step{LeftOut: what + ", since " + why}
}

// Count returns how many of the steps are no omissions.
func Count(steps []Step) (count int) {
	for _, step := range steps {
		if step.LeftOut == "" {
			count++
		}
	}
	return count
}

// Last returns the latest so many steps, with the omissions among and after them.
func Last(steps []Step, count int) []Step {
	from := len(steps)
	for from > 0 && count > 0 {
		from--
		if steps[from].LeftOut == "" {
			count--
		}
	}
	return steps[from:]
}

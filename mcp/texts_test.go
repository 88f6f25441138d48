package mcp

import (
	"regexp"
	"slices"
	"testing"

	"gateway/libs/catalog"
)

func TestTheSkillIsShort(t *testing.T) {
	if size := len(Skill()); size >= 4000 {
		t.Errorf("the skill has %d bytes", size)
	}
}

func TestTheExamplesAreValidPlans(t *testing.T) {
	examples := []string{`{"steps":` + regexp.MustCompile(`\[\{.*?\}\]`).FindString(instructions) + `}`}
	jsonBlock := regexp.MustCompile("(?s)```json\n(.*?)```")
	for _, block := range jsonBlock.FindAllStringSubmatch(readText("guide")+readText("primitives-and-workflows"), -1) {
		examples = append(examples, block[1])
	}
	if len(examples) < 3 {
		t.Fatalf("only %d examples were found", len(examples))
	}
	for _, example := range examples {
		if _, err := catalog.Plan.Decode([]byte(example)); err != nil {
			t.Errorf("%v in %s", err, example)
		}
	}
}

func TestTheCoreToolsAreListedFirst(t *testing.T) {
	listing, err := connect(t, startServer(t, Options{Tools: "all"})).ListTools(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, tool := range listing.Tools[:len(coreTools)] {
		names = append(names, tool.Name)
	}
	if !slices.Equal(names, coreTools) {
		t.Errorf("the list begins with %v", names)
	}
}

package policy

import (
	"slices"
	"testing"

	"gateway/libs/catalog"
)

func TestRemovedToolNamesStillAskForConfirmation(t *testing.T) {
	config, err := parseConfig("[confirm]\ntools = [\"click_mark\", \"go_to_url\", \"save_pdf\"]\n")
	if err != nil {
		t.Fatal(err)
	}
	if want := []string{"act", "navigate_to", "save_pdf"}; !slices.Equal(config.Confirm.Tools, want) {
		t.Errorf("confirm.tools = %v, want %v", config.Confirm.Tools, want)
	}
}

func TestEveryRemovedToolHasAReplacement(t *testing.T) {
	for name, replacement := range removedTools {
		if _, err := catalog.Lookup(replacement); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

package redact

import "testing"

func TestTypedSecretsAreRedactedOnlyWhereTheyWent(t *testing.T) {
	var redactor Redactor
	hasLeftPage := false
	gone := func() bool { return hasLeftPage }
	for _, value := range []string{"postgres", "plum-otter-41", "4111111111111111", "admin123"} {
		redactor.AddEntry(
			Entry{Value: value, Secret: true, Names: []string{"pw"}, Session: "a", Tab: "tab_1", Gone: gone},
		)
	}
	redactor.AddEntry(Entry{Value: "admin123", Session: "a", Tab: "tab_1"})
	const (
		text     = "postgres admin123 /in?user=postgres&pw=postgres plum-otter-41 4111 1111 1111 1111"
		inURL    = "postgres admin123 /in?user=postgres&pw=[secret] plum-otter-41 4111 1111 1111 1111"
		anywhere = "postgres admin123 /in?user=postgres&pw=[secret] [secret] [secret]"
	)
	check := func(name string, filter Filter, want string) {
		checkTexts(t, filter.Text, []textCase{{name, text, want}})
	}
	check("the field's document", redactor.ForReply("a", "tab_1"), anywhere)
	check("another tab", redactor.ForReply("a", "tab_2"), inURL)
	check("another session", redactor.ForReply("b", "tab_1"), text)
	check("stored secrets only", redactor.Stored(), text)
	hasLeftPage = true
	check("the next page", redactor.ForReply("a", "tab_1"), inURL)
	check("logs", redactor.ForLogs(), anywhere)
	check("the session's recipe", redactor.ForRecipe("a"), anywhere)
	check("another session's recipe", redactor.ForRecipe("b"), text)
}

func TestARecipeKeepsAStoredSecretThatIsAWord(t *testing.T) {
	var redactor Redactor
	redactor.AddKey("sk-test-12345")
	redactor.SetStored([]string{"postgres", "plum-otter-41"})
	const text = "postgres plum-otter-41 sk-test-12345"
	checkTexts(t, redactor.ForRecipe("a").Text, []textCase{{"recipe", text, "postgres [secret] [secret]"}})
	checkTexts(t, redactor.Text, []textCase{{"logs", text, "[secret] [secret] [secret]"}})
}

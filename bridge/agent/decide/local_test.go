package decide

import (
	"testing"

	"gateway/libs/catalog"
)

func TestALocalChoiceGivesUpNoIdentifier(t *testing.T) {
	for _, c := range []struct {
		question, goal, option string
		accepted               bool
	}{
		{"click_target", "delete shop-db-staging", "Delete shop-db-staging", true},
		{"click_target", "delete shop-db-staging", `button "Delete" in "shop-db-staging eu"`, true},
		{"click_target", "delete shop-db-staging", "Delete shop-db-production", false},
		{"click_target", "delete the teapot", "Delete kettle", false},
		{"click_target", "Open the invoice of Ann", "Invoice of Bob", false},
		{"click_target", "Pay", "Pay now", true},
		{"type_text_target", "Enter the email ada@example.com", "Email", true},
		{"answer", "refund order 1042", "Refund order 1043", false},
		{"answer", "delete Ann", "Delete Bob", false},
		{"answer", "Parcel 1042 has not been shipped", "shipping", true},
	} {
		options := []catalog.Option{{Key: "1", Description: "Help"}, {Key: "2", Description: c.option}}
		asking := Asking{
			State:     JSON(map[string]string{"goal": c.goal}),
			Questions: map[string]catalog.Question{c.question: Choice(nil, options)},
		}
		answers, _, report, err := Guard{Attempts: 1}.Ask(t.Context(), Local{}, asking)
		if err != nil || answers[c.question].Choice != "2" || report.Accepted != c.accepted {
			t.Errorf("%+v: got %v, %+v, %v", c, answers[c.question], report, err)
		}
	}
}

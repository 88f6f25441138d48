package decide

import (
	"testing"

	"gateway/libs/catalog"
)

func TestALocalChoiceWithTheWrongIdentifierIsRejected(t *testing.T) {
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
		request := Request{
			State:     JSON(map[string]string{"goal": c.goal}),
			Questions: map[string]catalog.Question{c.question: Choice(nil, options)},
		}
		answers, _, report, err := Guard{Attempts: 1}.Ask(t.Context(), Local{}, request)
		if err != nil || answers[c.question].Choice != "2" || report.Accepted != c.accepted {
			t.Errorf("%+v: got %v, %+v, %v", c, answers[c.question], report, err)
		}
	}
}

func TestLocalAnswersYesOrNo(t *testing.T) {
	question := catalog.Question{Type: catalog.YesNoQuestion, Instructions: JSON("Was the order placed?")}
	for text, wantYes := range map[string]bool{
		"Thank you. Your order has been placed.": true,
		"Sorry. Your order was not placed.":      false,
		"Welcome to the shop.":                   false,
	} {
		request := Request{State: JSON(text), Questions: map[string]catalog.Question{"placed": question}}
		answers, _, err := Ask(t.Context(), Local{}, request, false)
		if err != nil || (*answers["placed"].Yes > 0.5) != wantYes {
			t.Errorf("%q: got %v (%v), want yes: %v", text, answers["placed"], err, wantYes)
		}
	}
}

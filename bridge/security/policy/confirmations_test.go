package policy

import (
	"context"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"gateway/libs/problem"
)

const confirmPay = "confirm.controls = ['pay']\nconfirm.domains = ['bank.example']"

var agent = Caller{Session: "agent"}

// payAction returns a click on a Pay button, on a page whose fields have the given fingerprint.
func payAction(fingerprint string) Action {
	return Action{
		TabID:    "tab_1",
		URLs:     []string{"https://shop.example/cart"},
		Presses:  []string{"Pay now"},
		Summary:  "click Pay now",
		ReadPage: func() (PageState, error) { return PageState{TabID: "tab_1", Fingerprint: fingerprint}, nil },
	}
}

// answeredPolicy returns a policy in which the person has answered the agent's request for payAction("10").
func answeredPolicy(t *testing.T, grant bool) *Policy {
	t.Helper()
	policy, _ := newPolicy(t, confirmPay)
	wantCode(t, "first attempt", policy.CheckAction(agent, payAction("10")), problem.HumanRequired)
	_, _, err := policy.Answer(t.Context(), "c1", grant)
	wantCode(t, "answer", err, allowed)
	return policy
}

func TestWhichActionsNeedConfirmation(t *testing.T) {
	policy, _ := newPolicy(t, confirmPay)
	const shop, bank = "https://shop.example", "https://www.bank.example"
	for _, c := range []struct {
		name   string
		action Action
		want   problem.Code
	}{
		{"other control", Action{URLs: []string{shop}, Presses: []string{"Payments"}}, allowed},
		{"listed control", Action{URLs: []string{shop}, Presses: []string{"Amount", "Pay"}}, problem.HumanRequired},
		{"frame of a listed domain", Action{URLs: []string{shop, bank}}, problem.HumanRequired},
	} {
		wantCode(t, c.name, policy.CheckAction(agent, c.action), c.want)
	}
}

func TestWhichToolCallsNeedConfirmation(t *testing.T) {
	for config, want := range map[string]problem.Code{
		"":                             allowed,
		"switches.uploads = true":      allowed,
		"switches.uploads = 'confirm'": problem.HumanRequired,
		"confirm.tools = ['act']":      problem.HumanRequired,
		"confirm.tools = ['act']\nswitches.uploads = false": problem.Forbidden,
	} {
		policy, _ := newPolicy(t, config)
		wantCode(t, config, policy.CheckTool(agent, "act", Uploads, []byte("{}"), "", nil), want)
	}
}

func TestAnAnswerCountsOnce(t *testing.T) {
	answers := []struct {
		granted bool
		want    problem.Code
	}{{true, allowed}, {false, problem.Forbidden}}
	for _, answer := range answers {
		policy := answeredPolicy(t, answer.granted)
		wantCode(t, "second attempt", policy.CheckAction(agent, payAction("10")), answer.want)
		wantCode(t, "third attempt", policy.CheckAction(agent, payAction("10")), problem.HumanRequired)
	}
}

func TestAGrantIsOnlyForTheSameStep(t *testing.T) {
	otherTab, otherText := payAction("10"), payAction("10")
	otherTab.TabID = "tab_2"
	otherText.Entered = []string{"1000"}
	for _, c := range []struct {
		name   string
		caller Caller
		action Action
	}{
		{"other session", Caller{Session: "other"}, payAction("10")},
		{"other tab", agent, otherTab},
		{"other input", agent, otherText},
		{"other values in the fields", agent, payAction("1000")},
	} {
		wantCode(t, c.name, answeredPolicy(t, true).CheckAction(c.caller, c.action), problem.HumanRequired)
	}
}

func TestAGrantExpires(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		policy := answeredPolicy(t, true)
		time.Sleep(confirmationLifetime + time.Second) // The clock is simulated.
		wantCode(t, "late attempt", policy.CheckAction(agent, payAction("10")), problem.HumanRequired)
	})
}

func TestAConfirmationIsWithdrawnWhenItsPageChanges(t *testing.T) {
	policy, log := newPolicy(t, "")
	change := ""
	page := PageState{TabID: "tab_1", Outdated: func(context.Context) string { return change }}
	for range 2 {
		wantCode(t, "script near a secret", policy.CheckSecretAccess(agent, "a script", page), problem.HumanRequired)
	}
	if list := policy.PendingConfirmations(t.Context(), 0); len(list) != 1 {
		t.Fatalf("after a repeated request, pending = %+v, want one", list)
	}

	change = "the tab has navigated"
	_, _, err := policy.Answer(t.Context(), "c1", true)
	if !problem.Is(err, problem.NotFound) || !strings.Contains(err.Error(), change) {
		t.Errorf("granting gives %v, want NOT_FOUND with the reason", err)
	}
	if list := policy.PendingConfirmations(t.Context(), 0); len(list) != 0 {
		t.Errorf("pending = %+v, want none", list)
	}
	if !strings.Contains(log.String(), `"kind":"withdrawn"`) {
		t.Errorf("the audit log lacks the withdrawal: %s", log)
	}
}

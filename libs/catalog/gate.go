package catalog

import (
	"gateway/libs/problem"
)

// Gate is a CAPTCHA or an age check. Only the person may pass one.
type Gate struct {
	// Kind is captcha or age.
	Kind string `json:"kind"`
}

// GateHint tells an agent what to do at a Gate.
const GateHint = "hand it to the person with request_human_intervention (gw-browser ask REASON)"

// Name returns the words for the gate in a sentence.
func (g *Gate) Name() string {
	if g.Kind == "age" {
		return "an age check"
	}
	return "a CAPTCHA"
}

// Code returns the value for the gate field of a result.
func (g *Gate) Code() string {
	if g.Kind == "age" {
		return "age_verification"
	}
	return g.Kind
}

// Refusal returns the error with which decide and drive stop at the gate.
func (g *Gate) Refusal() error {
	const message = "the page has %s, which only the person may pass; they have been asked to"
	return problem.New(problem.HumanRequired, message, g.Name()).
		Try("wait until get_human_intervention_status has no request, and try again")
}

// Line returns the line that announces the gate in a reply, or "" for a nil Gate.
func (g *Gate) Line() string {
	if g == nil {
		return ""
	}
	return "gate: " + g.Name() + "; " + GateHint
}

package agenttools

import (
	"context"
	"fmt"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/person/handoff"
	"gateway/libs/catalog"
	"gateway/libs/problem"
	"gateway/libs/textfmt"
)

// maxSummaryChars limits the description of a model's decision in the log and on the timeline.
const maxSummaryChars = 500

// logDecision adds a model's decision to the session's log of decisions, and to the timeline.
func (t *Tools) logDecision(call tools.Call, tool, modelName, summary string, latency time.Duration) {
	summary = textfmt.Truncate(t.Redactor.Text(summary), maxSummaryChars)
	t.Decisions.Add(call.Session.Caller, catalog.Decision{
		At:        time.Now().UnixMilli(),
		Tool:      tool,
		Model:     modelName,
		LatencyMs: int(latency.Milliseconds()),
		Summary:   summary,
	})
	title := fmt.Sprintf("%s by %s, %d ms", tool, modelName, latency.Milliseconds())
	t.Handoff.Timeline.Add(handoff.Decision, call.Session, title, summary)
}

// listDecisions returns the status of each model, and the session's latest decisions.
func (t *Tools) listDecisions(_ context.Context, call tools.Call, _ catalog.NoArgs) (*catalog.Decisions, error) {
	chosen, deciderErr := t.Backends.decider("")
	client, taskErr := t.Backends.taskModel()
	return &catalog.Decisions{
		Decider:   describeBackend(chosen.protocol, chosen.model, deciderErr),
		Tasks:     describeBackend(client.Backend, client.Model, taskErr),
		Injection: t.Classifier.Status(t.Policy.Config().Injection),
		Decisions: t.Decisions.List(call.Session.Caller),
	}, nil
}

func describeBackend(protocol, modelName string, err error) string {
	switch {
	case err != nil:
		return "not ready: " + problem.From(err).Message
	case modelName == protocol: // Both are "builtin".
		return modelName + "; gw-model pull adds a local model"
	default:
		return protocol + ", with " + modelName
	}
}

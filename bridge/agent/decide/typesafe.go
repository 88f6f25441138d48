package decide

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"

	"gateway/bridge/model/llm"
	"gateway/libs/catalog"
)

// maxTypesafeOptions is the most options that the protocol takes for one choice.
const maxTypesafeOptions = 255

// DefaultModel is the model that Typesafe asks for if none is configured.
const DefaultModel = "jev-latest"

// hostedForm rewrites questions so that their options are given as Criteria, the only form that hosted models take.
func hostedForm(questions map[string]catalog.Question) map[string]catalog.Question {
	rewritten := maps.Clone(questions)
	for name, q := range rewritten {
		hasOptions := len(q.Options) > 0
		switch {
		// The criteria of a choice must be a JSON object, which maps each option's key to its description.
		case q.Type == catalog.ChoiceQuestion && (hasOptions || q.Criteria[0] != '{'):
			rewritten[name] = Choice(q.Instructions, q.Choices())
		case hasOptions:
			rewritten[name] = catalog.Question{Type: q.Type, Instructions: q.Instructions, Criteria: JSON(q.Options)}
		}
	}
	return rewritten
}

// Typesafe is the Backend for a server that speaks the Typesafe protocol, which takes typed questions directly.
type Typesafe struct {
	llm.Client
	// Redact removes secrets from JSON before it is sent.
	Redact func(json []byte) []byte
}

// Answer implements Backend.
func (t Typesafe) Answer(ctx context.Context, request Request) (Answers, string, error) {
	return inRounds{ask: t.ask, maxOptions: maxTypesafeOptions}.Answer(ctx, request)
}

// ask makes one request to the server.
func (t Typesafe) ask(ctx context.Context, request Request) (Answers, string, error) {
	requestCtx, cancel := context.WithTimeout(ctx, t.Timeout.Duration)
	defer cancel()
	model := cmp.Or(t.Model, DefaultModel)
	payload := map[string]any{"model": model, "state": stateOf(request), "questions": hostedForm(request.Questions)}
	body, err := t.Post(requestCtx, "/v1/systemone", t.Redact(JSON(payload)))
	if err != nil {
		return nil, model, t.WrapError(ctx, requestCtx, err)
	}
	var reply struct {
		Model   string  `json:"model"`
		Answers Answers `json:"answers"`
	}
	if err := json.Unmarshal(body, &reply); err != nil {
		return nil, model, t.WrapError(ctx, requestCtx, malformed(err))
	}
	return reply.Answers, cmp.Or(reply.Model, model), nil
}

// stateOf returns a request's state as the protocol takes it: never null, and with any screenshot inside it.
func stateOf(request Request) any {
	switch {
	case request.JPEG != nil:
		return map[string]any{
			"state":      request.State,
			"screenshot": request.screenshot().DataURL(),
		}
	case len(request.State) == 0:
		return ""
	}
	return request.State
}

package agenttools

import (
	"cmp"

	"gateway/bridge/agent/decide"
	"gateway/bridge/match"
	"gateway/bridge/model"
	"gateway/bridge/model/llm"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/libs/home"
	"gateway/libs/problem"
)

// Backends connects to the models that the person has chosen in config.toml. It is safe for concurrent use.
type Backends struct {
	Home     home.Dir
	Policy   *policy.Policy
	Redactor *redact.Redactor
	// Embedding runs the local embedding model, which the memory uses too.
	Embedding *model.Runner

	vectors match.Cache
}

// Embedder returns the embedding function of the local back end, or nil if matching goes by words alone.
func (b *Backends) Embedder() (match.Embedder, error) {
	local, err := b.local()
	return local.Embed, err
}

// local returns the back end that runs on this machine. It uses the embedding model if that is installed, unless the
// person has chosen the built-in matcher. A missing model is an error only if the person has chosen it explicitly.
func (b *Backends) local() (decide.Local, error) {
	chosen := b.Policy.Config().Decide.Backend
	installed, err := b.Embedding.Folder.Installed()
	fallBack := chosen != policy.Local && problem.Is(err, problem.NotConfigured)
	if chosen == policy.Builtin || fallBack {
		return decide.Local{Model: policy.Builtin}, nil
	}
	embed := func(texts []string) ([][]float32, error) {
		vectors, err := b.Embedding.Infer(installed.ID, texts)
		if err != nil {
			return nil, problem.New(problem.ModelFailed, "%s", problem.From(err).Message).
				Try(`run gw-model pull again, or set decide.backend to "builtin"`)
		}
		return vectors, nil
	}
	return decide.Local{Model: installed.Name, Embed: b.vectors.Wrap(installed.ID, embed)}, err
}

// decider is the back end for decide and drive, with the names by which replies refer to it.
type decider struct {
	backend  decide.Backend
	protocol string
	model    string
}

// decider returns the back end that the person has chosen. modelName, if not "", overrides a hosted back end's model.
func (b *Backends) decider(modelName string) (decider, error) {
	service := b.Policy.Config().Decide
	if !service.Hosted() {
		local, err := b.local()
		protocol := policy.Local
		if local.Embed == nil {
			protocol = policy.Builtin
		}
		return decider{local, protocol, local.Model}, err
	}
	service.Model = cmp.Or(modelName, service.Model)
	client, err := llm.Connect(service, "decide", b.Redactor.AddKey)
	hosted := decide.Typesafe{Client: client, Redact: b.Redactor.ForLogs().JSON}
	if service.Backend == policy.OpenAI {
		return decider{decide.Chat(hosted), service.Backend, service.Model}, err
	}
	return decider{hosted, service.Backend, cmp.Or(service.Model, decide.DefaultModel)}, err
}

// taskModel returns the client of the language model that runs tasks.
func (b *Backends) taskModel() (llm.Client, error) {
	service := b.Policy.Config().Tasks.Service
	if !service.Hosted() {
		const hint = `the person sets one in the HUD's settings, or under [tasks] in %s: ` +
			`backend = "anthropic" or "openai", model, and url for a server of their own; ` +
			`the key comes from ANTHROPIC_API_KEY, OPENAI_API_KEY or key_file`
		return llm.Client{}, problem.New(problem.NotConfigured, "no language model is set for tasks").
			Try(hint, b.Home.Base().Path(home.ConfigFile))
	}
	return llm.Connect(service, "tasks", b.Redactor.AddKey)
}

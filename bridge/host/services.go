package host

import (
	"context"
	"time"

	"gateway/bridge/agent/decide"
	"gateway/bridge/agent/task"
	"gateway/bridge/host/tools"
	"gateway/bridge/internal/logfile"
	"gateway/bridge/memory"
	"gateway/bridge/model"
	"gateway/bridge/model/injection"
	"gateway/bridge/person/chosen"
	"gateway/bridge/person/desktop"
	"gateway/bridge/person/handoff"
	"gateway/bridge/person/pairing"
	"gateway/bridge/person/video"
	"gateway/bridge/recipe/record"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/secret"
	"gateway/bridge/session"
	"gateway/libs/home"
)

// services are the parts of the host that last as long as the process. No other package sees this struct: wiring.go
// gives each only the parts that it uses.
type services struct {
	home     home.Dir
	redactor *redact.Redactor
	policy   *policy.Policy
	secrets  *secret.Store
	memory   *memory.Memory
	sessions *session.Services

	handoff   *handoff.Coordinator
	extension pairing.Extension
	remotes   pairing.Remotes
	chosen    chosen.Store
	video     video.Recorder
	tray      desktop.Tray

	tasks      task.Registry
	decisions  decide.Log
	classifier injection.Classifier
}

// newServices builds the services. It starts neither the browser nor any model. Pages are kept away from ownPorts.
func newServices(dir home.Dir, redactor *redact.Redactor, ownPorts ...int) *services {
	audit := &policy.Audit{Out: logfile.Open(dir.Path("audit.log")), Redact: redactor.Text}
	s := &services{
		home:     dir,
		redactor: redactor,
		policy:   policy.New(dir, audit, ownPorts...),
		secrets:  &secret.Store{Home: dir, Redactor: redactor},
		handoff:  handoff.New(),
	}
	s.memory = memory.New(dir, s.policy, redactor.Text)
	s.sessions = session.New(session.Config{
		Home:     dir,
		Policy:   s.policy,
		Secrets:  s.secrets,
		Relay:    s.extension.ClaimRelay,
		Recorder: record.Listener{},
		Visits:   memory.Listener{Memory: s.memory},
		ReadPDF:  tools.ReadTabPDF,
		OnRelease: func(caller policy.Caller) {
			s.memory.DropSession(caller)
			s.decisions.Drop(caller)
		},
	})
	s.extension.Home = dir
	s.extension.Policy = s.policy
	s.remotes.Policy = s.policy

	runner := &s.classifier.Runner
	runner.Folder = model.FolderOf(dir)
	runner.Command = model.ClassifyCommand
	runner.Idle = func() time.Duration { return s.policy.Config().Memory.ModelIdle.Duration }
	return s
}

// refresh reloads config.toml and the stored secrets. It is a tools.RefreshFunc.
func (s *services) refresh(ctx context.Context) error {
	if err := s.sessions.Enforcer.RefreshPolicy(ctx); err != nil {
		return err
	}
	s.secrets.Prepare(ctx)
	return nil
}

// inUse reports whether stopping the host would take something from the person.
func (s *services) inUse() bool {
	return s.handoff.HasViewers() ||
		len(s.handoff.HeldSessions()) > 0 ||
		len(s.video.Sessions()) > 0 ||
		s.sessions.Supervisor.IsSigningIn() ||
		s.tray.Shown() ||
		s.tasks.HasTasks() ||
		len(s.remotes.List()) > 0
}

// close ends all work, and then the browser. Unless a caller has requested the stop, the sessions are saved for the
// next host.
func (s *services) close(requested bool) {
	s.handoff.DeclineAll()
	s.video.Close()
	s.tasks.Close()
	s.classifier.Runner.Stop()
	s.sessions.Close(requested)
	s.chosen.Close()
	s.memory.Close()
}

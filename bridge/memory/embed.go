package memory

import (
	"cmp"
	"context"
	"os"
	"time"

	"gateway/bridge/memory/store"
	"gateway/bridge/model"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	embedAtOnce = 32
	// embedTime is how long a call works on the passages that have no vector.
	embedTime = 2 * time.Second
)

// embedSome gives a few passages their vectors, at least one, and counts those that are left.
func (m *Memory) embedSome(ctx context.Context, enough func() bool) (left int, err error) {
	installed, err := m.model.Folder.Installed()
	if err != nil {
		return 0, err
	}
	m.embedding.Lock()
	defer m.embedding.Unlock()
	var some []store.Unembedded
	err = m.use(func(s *store.Store) (err error) {
		err = s.UseModel(installed.ID)
		if err == nil {
			some, err = s.Pending(embedAtOnce)
		}
		return err
	})
	if len(some) == 0 {
		return 0, err
	}
	done := 0
	for done < len(some) && (done == 0 || !enough()) && ctx.Err() == nil && !m.closed.Load() {
		some[done].Vector, err = m.model.Embed(installed.ID, some[done].Title+" "+some[done].Text)
		if err != nil {
			break
		}
		done++
	}
	failed := m.use(func(s *store.Store) (err error) {
		err = s.SetVectors(installed.ID, some[:done])
		if err == nil {
			left, err = s.CountPending()
		}
		return err
	})
	return left, cmp.Or(err, failed, ctx.Err())
}

// catchUp embeds for a short while, and counts the passages that are left.
func (m *Memory) catchUp(ctx context.Context) (left int, err error) {
	began := time.Now()
	late := func() bool { return time.Since(began) > embedTime }
	for left = 1; left > 0 && err == nil && !late(); {
		left, err = m.embedSome(ctx, late)
	}
	return left, err
}

// State says what the memory holds. With embed set, it first catches up for a short while.
func (m *Memory) State(ctx context.Context, embed bool) (*catalog.MemoryState, error) {
	m.drain()
	defer m.Stir()
	state := &catalog.MemoryState{Enabled: m.policy.Config().Memory.Enabled, Path: m.path}
	installed, err := m.model.Folder.Installed()
	state.Model = installed.Name
	if err == nil && embed {
		_, err = m.catchUp(ctx)
	}
	if err != nil && (state.Model != "" || !problem.Is(err, problem.NotConfigured)) {
		return nil, err
	}
	err = m.use(func(s *store.Store) (err error) {
		if state.Model != "" {
			err = s.UseModel(installed.ID)
		}
		if err == nil {
			state.Pending, err = s.CountPending()
		}
		if err == nil {
			state.Pages, state.Passages, err = s.Count()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, ending := range []string{"", "-wal"} {
		if info, err := os.Stat(m.path + ending); err == nil {
			state.Bytes += info.Size()
		}
	}
	return state, nil
}

// Model is the embedder, which decisions share.
func (m *Memory) Model() *model.Runner { return &m.model }

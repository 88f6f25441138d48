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

// This file gives passages their vectors. A passage is "pending" from when it is stored until it has a vector.

const (
	embedBatchSize = 32
	// catchUpTimeout is how long a caller waits for pending passages to be embedded.
	catchUpTimeout = 2 * time.Second
)

// withModel is like withStore, but first makes sure that the stored vectors are from the given model.
func (m *Memory) withModel(modelID string, work func(*store.Store) error) error {
	return m.withStore(func(s *store.Store) error {
		if err := s.UseModel(modelID); err != nil {
			return err
		}
		return work(s)
	})
}

// embedBatch embeds up to embedBatchSize pending passages, and returns the number that are still pending. After the
// first passage, it stops as soon as shouldStop returns true. The database is not locked while the model runs.
func (m *Memory) embedBatch(ctx context.Context, shouldStop func() bool) (pending int, err error) {
	installed, err := m.model.Folder.Installed()
	if err != nil {
		return 0, err
	}
	m.embedMu.Lock()
	defer m.embedMu.Unlock()
	var batch []store.PendingPassage
	err = m.withModel(installed.ID, func(s *store.Store) (err error) {
		batch, err = s.Pending(embedBatchSize)
		return err
	})
	if len(batch) == 0 {
		return 0, err
	}
	done := 0
	for i, passage := range batch {
		if (i > 0 && shouldStop()) || ctx.Err() != nil || m.closed.Load() {
			break
		}
		batch[i].Vector, err = m.model.Embed(installed.ID, passage.Title+" "+passage.Text)
		if err != nil {
			break
		}
		done++
	}
	// The vectors made so far are stored even after an error.
	storeErr := m.withStore(func(s *store.Store) (err error) {
		if err := s.SetVectors(installed.ID, batch[:done]); err != nil {
			return err
		}
		pending, err = s.CountPending()
		return err
	})
	return pending, cmp.Or(err, storeErr, ctx.Err())
}

// catchUp embeds pending passages for up to catchUpTimeout, and returns the number that are still pending.
func (m *Memory) catchUp(ctx context.Context) (int, error) {
	deadline := time.Now().Add(catchUpTimeout)
	timedOut := func() bool { return time.Now().After(deadline) }
	for {
		pending, err := m.embedBatch(ctx, timedOut)
		if err != nil || pending == 0 || timedOut() {
			return pending, err
		}
	}
}

// State returns the memory's size and settings. If embed is true, it first embeds pending passages for a short while.
func (m *Memory) State(ctx context.Context, embed bool) (*catalog.MemoryState, error) {
	m.drain()
	defer m.ScheduleWork()
	state := &catalog.MemoryState{Enabled: m.policy.Config().Memory.Enabled, Path: m.path}
	installed, err := m.model.Folder.Installed()
	state.Model = installed.Name
	if err == nil && embed {
		_, err = m.catchUp(ctx)
	}
	noModel := state.Model == "" && problem.Is(err, problem.NotConfigured)
	if err != nil && !noModel {
		return nil, err
	}
	err = m.withStore(func(s *store.Store) (err error) {
		if state.Model != "" {
			if err := s.UseModel(installed.ID); err != nil {
				return err
			}
		}
		state.Pending, err = s.CountPending()
		if err != nil {
			return err
		}
		state.Pages, state.Passages, err = s.Count()
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, path := range []string{m.path, m.path + "-wal"} {
		if info, err := os.Stat(path); err == nil {
			state.Bytes += info.Size()
		}
	}
	return state, nil
}

// Model returns the runner of the embedding model, so that other features can share its process.
func (m *Memory) Model() *model.Runner { return &m.model }

package act

import (
	"context"
	"slices"

	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// mayBeSkipped reports whether a step's error only says that an optional step has found nothing to act on.
func (r *run) mayBeSkipped(s *step, err error) bool {
	return s.Optional && err != nil && !r.touched && slices.Contains(catalog.AbsenceCodes, problem.From(err).Code)
}

// skip ends an optional step whose target is not there.
func (r *run) skip(ctx context.Context, s *step) {
	s.result = catalog.StepOutcome{Action: s.result.Action, Skipped: true, Summary: catalog.SkippedLine(s.Title())}
	s.errIfUnchanged = nil
	if s.isLast && r.acted {
		// The step before was settled only as far as a next step needs it.
		ctx, cancel := r.tab.WhileResponsive(ctx)
		defer cancel()
		r.settle(ctx, settleFully)
	}
	if !r.dryRun {
		r.observer.StepSkipped(StepReport{Step: s.Step, TabID: r.tab.ID(), URLBefore: s.start.url})
	}
}

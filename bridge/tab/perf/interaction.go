package perf

import (
	"math"

	"gateway/libs/catalog"
)

// The limits of a good INP and of one that needs improvement, as web-vitals has them.
const (
	goodInteractionMs = 200
	poorInteractionMs = 500
)

// slowestInteraction returns the slowest interaction in any of the documents, or nil.
func (r *Recording) slowestInteraction() *catalog.Interaction {
	var slowest *catalog.Interaction
	for _, d := range r.documents {
		candidates := []*timedInteraction{d.INP}
		if !d.isFinal && d.LastInput != nil {
			// The document may have gone before the browser told it how long its last input took.
			candidates = append(candidates, r.withTracedPhases(*d.LastInput))
		}
		for _, timed := range candidates {
			if timed == nil {
				continue
			}
			if interaction := r.withoutGateway(timed); slowest == nil || interaction.Ms > slowest.Ms {
				slowest = interaction
			}
		}
	}
	return slowest
}

// withTracedPhases returns an input with the phases that the trace has for it, or nil if the trace has none.
func (r *Recording) withTracedPhases(input timedInteraction) *timedInteraction {
	events := r.inputEvents(input.StartTime)
	if len(events) == 0 {
		return nil
	}
	handlersStart, handlersEnd, paintedAt := math.Inf(1), 0.0, 0.0
	for _, e := range events {
		timing := e.Args.Data
		handlersStart = min(handlersStart, timing.ProcessingStart)
		handlersEnd = max(handlersEnd, timing.ProcessingEnd)
		paintedAt = max(paintedAt, timing.TimeStamp+timing.Duration, handlersEnd)
	}
	input.InputDelayMs = int(math.Round(max(0, handlersStart-input.StartTime)))
	input.ProcessingMs = int(math.Round(handlersEnd - handlersStart))
	input.PresentationMs = int(math.Round(paintedAt - handlersEnd))
	return &input
}

// inputEvents returns the trace's events for the input that happened at a time on its document's clock. One input has
// several, such as pointerup and click.
func (r *Recording) inputEvents(documentTime float64) []*event {
	// The browser blurs the times that it gives to scripts.
	const toleranceMs = 0.5
	var found []*event
	for _, e := range r.events {
		if e.Name == "EventTiming" && e.Phase == "b" && math.Abs(e.Args.Data.TimeStamp-documentTime) < toleranceMs {
			found = append(found, e)
		}
	}
	return found
}

// withoutGateway takes the time of Gateway's scripts, which check each input, out of an interaction, and rates the rest.
func (r *Recording) withoutGateway(timed *timedInteraction) *catalog.Interaction {
	interaction := timed.Interaction
	phases := []*int{&interaction.InputDelayMs, &interaction.ProcessingMs, &interaction.PresentationMs}
	var thread *thread
	var phaseStart float64
	if events := r.inputEvents(timed.StartTime); len(events) > 0 {
		thread = r.threads[events[0].threadID()]
		phaseStart = events[0].Time
	}
	for _, phase := range phases {
		phaseEnd := phaseStart + float64(*phase)*1000
		if thread != nil {
			own := milliseconds(thread.timeOf(between(thread.samples, phaseStart, phaseEnd), ownerGateway))
			interaction.GatewayMs += own
			*phase -= own
		}
		interaction.Ms += *phase
		phaseStart = phaseEnd
	}
	switch {
	case interaction.Ms > poorInteractionMs:
		interaction.Rating = "poor"
	case interaction.Ms > goodInteractionMs:
		interaction.Rating = "needs-improvement"
	default:
		interaction.Rating = "good"
	}
	return &interaction
}

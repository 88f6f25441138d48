package tools

import (
	"context"
	"time"

	"gateway/libs/catalog"
)

// recordStart's recordings end when the person switches recording off, if an agent has begun them.
func recordStart(byAgent bool) func(context.Context, Call, catalog.RecordArgs) (*catalog.RecordStarted, error) {
	return func(ctx context.Context, call Call, args catalog.RecordArgs) (*catalog.RecordStarted, error) {
		usual := call.Policy.Config().Video
		config := catalog.RecordConfig{
			IntervalMs: orDefault(args.IntervalMs, int(usual.Interval.Milliseconds())),
			FPS:        orDefault(args.FPS, usual.FPS),
			Realtime:   args.Realtime,
		}
		if args.Realtime {
			config.IntervalMs = int((time.Second / time.Duration(config.FPS)).Round(time.Millisecond).Milliseconds())
		}
		return call.Studio.Start(ctx, call.Session, args.Name, config, func() error {
			if !byAgent {
				return nil
			}
			_ = call.Enforcer.RefreshPolicy(context.Background()) // The last good settings stay.
			return call.Policy.CheckVideo()
		})
	}
}

func recordStop(_ context.Context, call Call, _ catalog.NoArgs) (*catalog.Recorded, error) {
	return call.Studio.Stop(call.Session)
}

func listRecordings(_ context.Context, call Call, args catalog.RecordingsArgs) (*catalog.Recordings, error) {
	result := call.Studio.List(call.Session)
	if limit := orDefault(args.Limit, defaultRemembered); limit > 0 {
		result.Recordings = result.Recordings[:min(len(result.Recordings), limit)]
	}
	return result, nil
}

package persontools

import (
	"context"
	"time"

	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
)

const defaultVideoListLimit = 20

// startVideoAsAgent starts a video that ends as soon as the person switches recording off.
func (t *Tools) startVideoAsAgent(
	ctx context.Context,
	call tools.Call,
	args catalog.RecordArgs,
) (*catalog.RecordStarted, error) {
	checkAllowed := func() error {
		_ = t.Enforcer.RefreshPolicy(context.Background()) // If config.toml is broken, the last good settings apply.
		return t.Policy.CheckVideo()
	}
	return t.Video.Start(ctx, call.Session, args.Name, t.videoConfig(args), checkAllowed)
}

// startVideoAsPerson starts a video from the HUD. The switch for recording applies only to agents.
func (t *Tools) startVideoAsPerson(
	ctx context.Context,
	call tools.Call,
	args catalog.RecordArgs,
) (*catalog.RecordStarted, error) {
	if err := t.Tabs.Restore(ctx, call); err != nil {
		return nil, err
	}
	return t.Video.Start(ctx, call.Session, args.Name, t.videoConfig(args), func() error { return nil })
}

// videoConfig completes a call's options with the defaults from config.toml.
func (t *Tools) videoConfig(args catalog.RecordArgs) catalog.RecordConfig {
	defaults := t.Policy.Config().Video
	config := catalog.RecordConfig{
		IntervalMs: tools.OrDefault(args.IntervalMs, int(defaults.Interval.Milliseconds())),
		FPS:        tools.OrDefault(args.FPS, defaults.FPS),
		Realtime:   args.Realtime,
	}
	if args.Realtime {
		frameDuration := time.Second / time.Duration(config.FPS)
		config.IntervalMs = int(frameDuration.Round(time.Millisecond).Milliseconds())
	}
	return config
}

func (t *Tools) stopVideo(_ context.Context, call tools.Call, _ catalog.NoArgs) (*catalog.Recorded, error) {
	return t.Video.Stop(call.Session)
}

func (t *Tools) listVideos(
	_ context.Context,
	call tools.Call,
	args catalog.RecordingsArgs,
) (*catalog.Recordings, error) {
	result := t.Video.List(call.Session)
	if limit := tools.OrDefault(args.Limit, defaultVideoListLimit); limit > 0 {
		result.Recordings = result.Recordings[:min(len(result.Recordings), limit)]
	}
	return result, nil
}

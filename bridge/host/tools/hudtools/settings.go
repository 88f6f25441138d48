package hudtools

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"gateway/bridge/host/tools"
	"gateway/bridge/model"
	"gateway/bridge/person/handoff"
	"gateway/libs/catalog"
)

type settingsArgs struct {
	// Change has the new values, by their keys in config.toml.
	Change catalog.Object `json:"change,omitempty"`
	// Shown has the values that the HUD showed for those keys, so that edits made elsewhere meanwhile are not lost.
	Shown catalog.Object `json:"shown,omitempty"`
}

type settingsResult struct {
	catalog.Status
	// Path is that of config.toml.
	Path   string         `json:"path"`
	Values map[string]any `json:"values"`
	// Model is the name of the installed embedding model, or "".
	Model string `json:"model"`
}

// settings applies the call's changes to config.toml, if it has any, and returns what the HUD's settings page shows.
func (t *Tools) settings(ctx context.Context, call tools.Call, args settingsArgs) (_ *settingsResult, err error) {
	if len(args.Change) > 0 {
		if err := t.changeSettings(ctx, call, args); err != nil {
			return nil, err
		}
	}
	installed, _ := model.FolderOf(t.Home).Installed() // Without a model, the name is "".
	result := &settingsResult{Model: installed.Name}
	result.Path, result.Values, err = t.Policy.Settings()
	return result, err
}

func (t *Tools) changeSettings(ctx context.Context, call tools.Call, args settingsArgs) error {
	var values, shown map[string]any
	if err := json.Unmarshal(args.Change, &values); err != nil {
		return err
	}
	if len(args.Shown) > 0 {
		if err := json.Unmarshal(args.Shown, &shown); err != nil {
			return err
		}
	}
	changeErr := t.Policy.UpdateSettings(values, shown)
	refreshErr := t.Enforcer.RefreshPolicy(ctx)
	if err := cmp.Or(changeErr, refreshErr); err != nil {
		return err
	}
	keys := strings.Join(slices.Sorted(maps.Keys(values)), ", ")
	t.Handoff.Timeline.Add(handoff.Decision, call.Session, "changed settings", keys)
	return nil
}

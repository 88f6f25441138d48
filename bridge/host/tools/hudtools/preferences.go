package hudtools

import (
	"cmp"
	"context"
	"maps"

	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
)

const (
	// preferencesFile is in the base folder, for all profiles. The HUD's own browser cannot keep the preferences, because
	// each host serves the HUD from a new origin.
	preferencesFile    = "hud.json"
	preferencesVersion = 1
)

// preferences is how the person likes the HUD to look. It mirrors Preferences in hud/src/preferences.ts.
type preferences struct {
	// Theme is "" for the system's theme.
	Theme string `json:"theme,omitempty" enum:"light dark"`
	// Sizes has the share of the page, in percent, that the person has given to each pane.
	Sizes map[string]float64 `json:"sizes,omitempty"`
}

type preferencesResult struct {
	catalog.Status
	Preferences preferences `json:"preferences"`
}

// preferences saves the preferences that the call gives, and returns them all.
func (t *Tools) preferences(_ context.Context, _ tools.Call, change preferences) (*preferencesResult, error) {
	t.preferencesMu.Lock()
	defer t.preferencesMu.Unlock()
	var stored struct {
		Version int `json:"version"`
		preferences
	}
	_ = t.Home.Base().ReadJSON(preferencesFile, &stored) // If the file is missing or damaged, the defaults apply.
	if change.Theme == "" && len(change.Sizes) == 0 {
		return &preferencesResult{Preferences: stored.preferences}, nil
	}
	stored.Version = preferencesVersion
	stored.Theme = cmp.Or(change.Theme, stored.Theme)
	if stored.Sizes == nil {
		stored.Sizes = map[string]float64{}
	}
	maps.Copy(stored.Sizes, change.Sizes)
	return &preferencesResult{Preferences: stored.preferences}, t.Home.Base().WriteJSON(preferencesFile, stored)
}

package host

import (
	"maps"
	"reflect"
	"slices"
	"testing"

	"gateway/bridge/host/hosttest"
	"gateway/bridge/host/tools"
	"gateway/bridge/security/redact"
	"gateway/libs/catalog"
	"gateway/libs/home"
)

func newTestHost(t *testing.T) *host {
	t.Helper()
	hosttest.UseMockKeyring()
	h := newHost(home.Dir(t.TempDir()), &redact.Redactor{}, 1, 2)
	t.Cleanup(func() { h.close(true) })
	return h
}

func TestEveryToolHasAHandler(t *testing.T) {
	handlers := newTestHost(t).hud.Registry.Agent
	all := append(catalog.All(), catalog.Plan.Entry)
	for _, tool := range all {
		if handlers[tool.Name] == nil {
			t.Errorf("%s has no handler", tool.Name)
		}
	}
	if len(handlers) != len(all) {
		t.Errorf("agents can reach %d handlers, but the catalog has %d tools", len(handlers), len(all))
	}
}

// A service that the wiring forgets would otherwise show only when some rare tool is called.
func TestEveryServiceIsWired(t *testing.T) {
	h := newTestHost(t)
	parts := []any{h.api, h.api.Dispatcher, &h.hud.Config}
	for _, a := range h.newAreas(&tools.Tabs{}, h.api.Dispatcher) {
		parts = append(parts, a)
	}
	for _, part := range parts {
		value := reflect.ValueOf(part).Elem()
		for i := range value.NumField() {
			if field := value.Type().Field(i); field.IsExported() && value.Field(i).IsZero() {
				t.Errorf("%s.%s is not set", value.Type(), field.Name)
			}
		}
	}
}

func TestWhatTheHUDAndTheSidePanelMayCall(t *testing.T) {
	registry := newTestHost(t).hud.Registry
	sidePanel := slices.Sorted(maps.Keys(registry.Extension))
	want := []string{"answer", "confirm", "hold", "inspect", "late_note", "marks", "share", "terminal"}
	if !slices.Equal(sidePanel, want) {
		t.Errorf("the side panel may call %v, want %v", sidePanel, want)
	}
	hudCalls := registry.ForHUD()
	for name, want := range map[string]bool{
		"settings":                      true,
		catalog.SetSecret.Name:          true,
		catalog.Recall.Name:             true,
		catalog.RecordStop.Name:         true,
		catalog.OpenHUD.Name:            false,
		catalog.EvaluateJavaScript.Name: false,
		"terminal":                      false,
	} {
		if got := hudCalls[name] != nil; got != want {
			t.Errorf("the HUD may call %s: %v, want %v", name, got, want)
		}
	}
}

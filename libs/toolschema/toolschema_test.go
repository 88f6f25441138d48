package toolschema

import (
	"encoding/json"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

type item struct {
	Name string `json:"name" help:"its name"`
	Size *int   `json:"size,omitempty"`
}

func TestFor(t *testing.T) {
	type args struct {
		Side   []string          `json:"side" enum:"left right" is:"required" help:"which" doc:" of the two"`
		Count  *int              `json:"count"`
		Hidden bool              `json:"hidden" is:"unlisted"`
		Labels map[string]string `json:"labels"`
		Free   catalog.Object    `json:"free"`
		Items  []item            `json:"items" brief:"name"`
	}
	const want = `{"type":"object","properties":{` +
		`"count":{"type":"integer"},` +
		`"free":{"type":"object"},` +
		`"items":{"type":"array","items":{"type":"object","properties":{"name":{"type":"string"}}}},` +
		`"labels":{"type":"object"},` +
		`"side":{"type":"array","items":{"type":"string","enum":["left","right"]},"description":"which"}},` +
		`"required":["side"]}`
	got, err := json.Marshal(For(catalog.Local[args]("sample", "").Entry))
	if err != nil || string(got) != want {
		t.Errorf("got  %s, %v\nwant %s", got, err, want)
	}
}

func TestEveryToolHasASchemaThatSimpleClientsRead(t *testing.T) {
	for _, tool := range catalog.All() {
		data, err := json.Marshal(For(tool))
		if err != nil {
			t.Fatalf("%s: %v", tool.Name, err)
		}
		schema := string(data)
		if !strings.Contains(schema, `"properties"`) || strings.Contains(schema, `"type":[`) {
			t.Errorf("%s lacks properties, or has a list of types: %s", tool.Name, schema)
		}
		if tool.OnTab && !strings.Contains(schema, `"tab_id"`) {
			t.Errorf("%s works on a tab, but its schema has no tab_id", tool.Name)
		}
	}
}

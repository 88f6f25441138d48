package vault

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

func importText(t *testing.T, text string) (SignIn, bool, error) {
	path := filepath.Join(t.TempDir(), "state.json")
	check(t, os.WriteFile(path, []byte(text), 0o600))
	return Import(path)
}

func TestImportFillsInDefaults(t *testing.T) {
	got, hasIndexedDB, err := importText(t, `{
		"cookies": [{"name": "sid", "value": "1", "domain": ".shop.test"}],
		"origins": [{"origin": "HTTPS://www.Shop.test:443/", "indexedDB": [{}]}]
	}`)
	check(t, err)
	want := SignIn{
		Domain:  "www.shop.test",
		Cookies: []catalog.Cookie{{Name: "sid", Value: "1", Domain: ".shop.test", Path: "/", Expires: -1}},
		Origins: []Origin{{Origin: "https://www.shop.test"}},
	}
	if !reflect.DeepEqual(got, want) || !hasIndexedDB {
		t.Errorf("Import() = %+v, %v; want %+v, true", got, hasIndexedDB, want)
	}
}

func TestImportRejectsOtherFiles(t *testing.T) {
	for _, c := range []struct{ text, want string }{
		{`[]`, "not a storageState file"},
		{`{}`, "neither cookies nor origins"},
		{`{"cookies": [{"name": "sid"}]}`, "has no domain"},
		{`{"origins": [{"origin": "file:///tmp"}]}`, "not a web origin"},
		{`{"origins": [{"origin": "https://a.test", "localStorage": [{"name": "n", "value": 1}]}]}`, "not text"},
	} {
		_, _, err := importText(t, c.text)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("importing %s gives %v, want %q", c.text, err, c.want)
		}
	}
}

func TestExportHasOneLocalStorageForEachOrigin(t *testing.T) {
	items := func(value string) []Item { return []Item{{[]byte(`"n"`), []byte(`"` + value + `"`)}} }
	data, err := SignIn{
		Cookies: []catalog.Cookie{{Name: "sid"}},
		Origins: []Origin{
			{Origin: "https://a.test", Under: "https://top.test", Local: items("partitioned")},
			{Origin: "https://a.test", Local: items("top-level"), Session: items("session")},
			{Origin: "https://b.test", Under: "https://top.test", Local: items("only partitioned")},
			{Origin: "https://c.test", Session: items("session")},
		},
	}.Export()
	check(t, err)
	var got SignIn
	check(t, json.Unmarshal(data, &got))
	want := SignIn{
		Cookies: []catalog.Cookie{{Name: "sid", SameSite: "Lax"}},
		Origins: []Origin{
			{Origin: "https://a.test", Local: items("top-level")},
			{Origin: "https://b.test", Local: items("only partitioned")},
		},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("Export() = %s", data)
	}
}

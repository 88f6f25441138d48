package storage

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"gateway/bridge/tab/page/pagetest"
	"gateway/libs/catalog"
)

func TestSite(t *testing.T) {
	for host, want := range map[string]string{
		".www.example.co.uk": "example.co.uk",
		"ada.github.io":      "ada.github.io",
		"localhost":          "localhost",
		"127.0.0.1":          "127.0.0.1",
		"[::1]":              "::1",
	} {
		if got := Site(host); got != want {
			t.Errorf("Site(%q) = %q, want %q", host, got, want)
		}
	}
}

func namesOf(cookies []catalog.Cookie) []string {
	var names []string
	for _, c := range cookies {
		names = append(names, c.Name)
	}
	return names
}

func TestCookiesAreFilteredBySiteAndSorted(t *testing.T) {
	b := pagetest.New(t)
	b.Reply("Storage.getCookies", `{"cookies": [
		{"name": "b", "domain": "shop.example"},
		{"name": "a", "domain": "shop.example"},
		{"name": "c", "domain": ".pay.shop.example"},
		{"name": "opaque", "domain": "shop.example", "partitionKeyOpaque": true},
		{"name": "other", "domain": "ads.example"}]}`)
	cookies, err := Cookies(t.Context(), b.Tab, "shop.example")
	if got, want := namesOf(cookies), []string{"c", "a", "b"}; !slices.Equal(got, want) || err != nil {
		t.Errorf("got %v, %v, want %v", got, err, want)
	}
}

func TestSetCookiesSkipsExpiredAndRejectedCookies(t *testing.T) {
	b := pagetest.New(t)
	b.Handle("Network.setCookie", func(command pagetest.Command) (string, error) {
		return fmt.Sprintf(`{"success": %t}`, !strings.Contains(command.Params, "rejected")), nil
	})
	cookies := []catalog.Cookie{{Name: "session", Expires: -1}, {Name: "expired", Expires: 5}, {Name: "rejected"}}
	skipped, err := SetCookies(t.Context(), b.Tab, cookies)
	if got, want := namesOf(skipped), []string{"expired", "rejected"}; !slices.Equal(got, want) || err != nil {
		t.Errorf("skipped %v, %v, want %v", got, err, want)
	}
}

func TestRestoringDeletesTheOtherCookies(t *testing.T) {
	b := pagetest.New(t)
	b.Reply("Storage.getCookies", `{"cookies": [{"name": "kept", "value": "old"}, {"name": "extra", "value": "old"}]}`)
	wanted := []catalog.Cookie{{Name: "kept", Value: "new"}}
	if err := RestoreProfileCookies(t.Context(), b.Tab.Session.Browser(), wanted); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, command := range b.TakeCommands("Storage.setCookies") {
		var params struct{ Cookies []catalog.Cookie }
		if err := json.Unmarshal([]byte(command.Params), &params); err != nil {
			t.Fatal(err)
		}
		c := params.Cookies[0]
		got = append(got, fmt.Sprintf("%s=%s expires %v", c.Name, c.Value, c.Expires))
	}
	slices.Sort(got)
	if want := []string{"extra=old expires 1", "kept=new expires 0"}; !slices.Equal(got, want) {
		t.Errorf("set %q, want %q", got, want)
	}
}

func TestStoresOfNestedFrames(t *testing.T) {
	const top = "https://shop.example"
	for name, c := range map[string]struct {
		// Each frame is inside the previous one.
		frames []string
		// want lists the stores besides the top document's.
		want []string
	}{
		"the same origin": {[]string{top + "/cart"}, nil},
		"no origin":       {[]string{"about:blank"}, nil},
		"the same site":   {[]string{"https://www.shop.example"}, []string{"https://www.shop.example under "}},
		"another site":    {[]string{"https://pay.example"}, []string{"https://pay.example under " + top}},
		"the top site inside another site": {
			[]string{"https://pay.example", "https://www.shop.example"}, []string{"https://pay.example under " + top},
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := pagetest.New(t)
			parent := string(b.Navigate(top).Frame)
			for i, url := range c.frames {
				parent = string(b.AddFrame(fmt.Sprint("frame", i), parent, url).Frame)
			}
			var got []string
			for _, store := range Stores(b.Tab) {
				got = append(got, store.Origin+" under "+store.Under)
			}
			if want := append([]string{top + " under "}, c.want...); !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

package web

import (
	"testing"

	"gateway/bridge/extract/dom"
)

func TestLinksThatMayAct(t *testing.T) {
	for link, want := range map[string]bool{
		`<a href="/orders/7/cancel">7</a>`:                             true,
		`<a href="/keys/revokeKey.aspx?id=1">1</a>`:                    true,
		`<a href="/post.php?post=5&action=frobnicate">5</a>`:           true,
		`<a href="/post.php?post=5&_wpnonce=ab12">5</a>`:               true,
		`<a href="/list?approve=5">5</a>`:                              true,
		`<a href="/r/9fQ2xLr7TzK4mWv8Bn3Ys6Hd">Here</a>`:               true,
		`<a href="/x/1">Move to trash</a>`:                             true,
		`<a href="/x/1">Bestellung stornieren</a>`:                     true,
		`<a href="/x/1"><img alt="Reject"></a>`:                        true,
		`<a href="/x/1" data-turbo-method="post">1</a>`:                true,
		`<a href="/x/1" data-confirm="Sure?">1</a>`:                    true,
		`<a href="/x/1" class="btn btn-danger">1</a>`:                  true,
		`<a href="/orders/7">Order 7</a>`:                              false,
		`<a href="/orders?page=2&status=cancelled">Next</a>`:           false,
		`<a href="/index.php?action=view&id=3">Three</a>`:              false,
		`<a href="/help/how-to-cancel-an-order">How to cancel</a>`:     false,
		`<a href="/cancellation-policy">Cancellation policy</a>`:       false,
		`<a href="/orders/550e8400-e29b-41d4-a716-446655440000">8</a>`: false,
	} {
		page, err := dom.Parse([]byte(link), "https://shop.test/")
		if err != nil {
			t.Fatal(err)
		}
		if response := (&Response{Page: page}).Links(page.Root); len(response) != 1 || response[0].MayAct != want {
			t.Errorf("%s gives %v, want one link with MayAct %v", link, response, want)
		}
	}
}

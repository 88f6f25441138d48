package match

import (
	"strings"
	"testing"
)

var deleteButton = []string{"button Delete"}

// expect checks the matches of each description, as linesOf gives them. "" stands for no match.
func expect(t *testing.T, page Page, wanted map[string]string) {
	t.Helper()
	for description, want := range wanted {
		answer, err := ParseDescription(description).Find(page, nil)
		if got := linesOf(answer.Matches); err != nil || got != want {
			t.Errorf("%s: got %q, want %q (error %v)", description, got, want, err)
		}
	}
}

func TestNearMissesSayWhatIsWrong(t *testing.T) {
	page := pageOf("", controls("button Archive all"), table("", deleteButton, "Alice", "Bob"))
	for _, c := range []struct{ description, closest, missing, unwanted string }{
		{"delete Carol", "button Delete @ Alice", "carol", ""},
		{"suspend Bob", "button Delete @ Bob", "suspend", ""},
		{"archive", "button Archive all", "", "all"},
		{"the fifth Delete button", "button Delete @ Alice", "fifth", ""},
	} {
		answer, err := ParseDescription(c.description).Find(page, nil)
		if err != nil || len(answer.Candidates) == 0 {
			t.Errorf("%s: got %+v, %v; want near misses", c.description, answer, err)
			continue
		}
		first := answer.Candidates[0]
		got := [3]string{first.Line, strings.Join(first.Missing, " "), strings.Join(first.Unwanted, " ")}
		if want := [3]string{c.closest, c.missing, c.unwanted}; got != want {
			t.Errorf("%s: the closest, its missing and its unwanted words are %q, want %q", c.description, got, want)
		}
	}
}

func TestTwoLinksToOnePageAreOneMatch(t *testing.T) {
	for href, want := range map[string]int{"/pricing": 1, "#": 2, "javascript:void(0)": 2} {
		linkTo := func(c *Control) { c.Href = href }
		page := pageOf("", []*Control{control("link Pricing", linkTo), control("link Pricing", linkTo)})
		answer, _ := ParseDescription("pricing").Find(page, nil)
		if len(answer.Matches) != want {
			t.Errorf("two links to %q give %d matches, want %d", href, len(answer.Matches), want)
		}
	}
}

func TestIdentifiersAreWhole(t *testing.T) {
	for row, descriptions := range map[string][]string{
		"shop-db-production": {
			"shop-db-staging", "shop-db", "production", "shop_db_production", "shop db", `"shop-db"`,
		},
		"report-final.pdf": {"report-draft.pdf", "report-final", "report-final.doc", "report"},
		"#1042":            {"#104", "#10420", "order 1024", "42"},
		"INV-1042":         {"1042", "INV-1043", "INV"},
		"ada@example.com":  {"ada@example.org", "ada", "example.com", "a.da@example.com"},
		"v1.2.10":          {"v1.2.1", "v1.2", "v1.21.0"},
		"10.0.0.12":        {"10.0.0.1"},
		"backups":          {"backup"},
		"Robert Williams":  {"William", "Roberts", "Robert William", "Robert Smith", "robert smith", "william"},
		"Plan B":           {"Plan A", "plan a", "plan c"},
		"Blue kettle":      {"the blue teapot", "the red kettle", "the kettle's lid"},
		"Not paid":         {"the paid one"},
		"Old shop-db…":     {"shop-db"},
		"张三丰":              {"张四"},
	} {
		page := pageOf("", table("", deleteButton, row+"|eu"))
		expect(t, page, map[string]string{"delete " + withoutCutWord(row): "button Delete @ " + row})
		for _, description := range descriptions {
			answer, _ := ParseDescription("delete "+description).Find(page, nil)
			if len(answer.Matches) > 0 || len(answer.Candidates) != 1 || len(answer.Candidates[0].Missing) == 0 {
				t.Errorf("delete %s, with only %s: got %+v", description, row, answer)
			}
		}
	}
}

func TestDescriptionsOfRows(t *testing.T) {
	people := table(
		"Name|Role|Manager",
		[]string{"checkbox", "link *", "button Edit", "button Delete"},
		"Alice Martin|Admin|Carol Diaz",
		"Bob Lee|Editor|Alice Martin",
		"Ann Smith|Editor|Bob Lee",
		"Will Young|Viewer|Bob Lee",
	)
	const alice = "button Delete @ Alice Martin"
	expect(t, pageOf("Users", controls("button Delete selected", "button Add user"), people), map[string]string{
		"delete button in Alice's row":            alice,
		"Delete Alice":                            alice,
		"remove alice martin":                     alice,
		"delete the user Alice Martin":            alice,
		"click the delete button next to Alice":   alice,
		"please delete Martin, Alice":             alice,
		"delete the admin":                        alice,
		"the trash icon for Alice":                alice,
		`"Delete" in the row of "Alice Martin"`:   alice,
		"delete the first user":                   alice,
		"delete will's row":                       "button Delete @ Will Young",
		"edit Will":                               "button Edit @ Will Young",
		"edit the last row":                       "button Edit @ Will Young",
		"the 2nd Edit button":                     "button Edit @ Bob Lee",
		"Bob's checkbox":                          "checkbox @ Bob Lee",
		"tick Ann Smith":                          "checkbox @ Ann Smith",
		"open Ann Smith":                          "link Ann Smith @ Ann Smith",
		"Ann":                                     "link Ann Smith @ Ann Smith",
		"the third user":                          "link Ann Smith @ Ann Smith",
		"create a user":                           "button Add user",
		"select Bob":                              "checkbox @ Bob Lee",
		"add a new user":                          "button Add user",
		"edit the user whose manager is Carol":    "button Edit @ Alice Martin",
		"delete the editor":                       "button Delete @ Bob Lee; button Delete @ Ann Smith",
		"delete Ann Lee":                          "",
		"delete Carol Diaz":                       "",
		"delete Alice and Ann":                    "",
		"delete everyone except Alice":            "",
		"do not delete Alice":                     "",
		"suspend Alice":                           "",
		"the archive button in Alice's row":       "",
		"delete the fifth user":                   "",
		"delete the first invoice":                "",
		"the delete button below Alice":           "",
		"the dropdown in Alice's row":             "",
		"delete Alice if she has never logged in": "",
	})
}

func TestARowDoesNotMatchARecordThatItOnlyMentions(t *testing.T) {
	page := pageOf("Items", controls("link All", "link Active"), table("", []string{"button Delete item"},
		"shop-db-production|shop-db-staging", "nightly|copy of blog-cache", "Apollo|Started by Ann Lee today",
		"ada@example.com|bob@example.org", "Buy milk", "Buy oat milk"))
	expect(t, page, map[string]string{
		"delete shop-db-staging":           "",
		"delete blog-cache":                "",
		"the delete button for blog-cache": "",
		"delete Ann Lee":                   "",
		"delete ann":                       "",
		"delete bob@example.org":           "",
		"delete the copy of blog-cache":    "button Delete item @ nightly",
		"delete the one by Ann Lee":        "button Delete item @ Apollo",
		"delete Ann's item":                "button Delete item @ Apollo",
		"delete buy milk":                  "button Delete item @ Buy milk",
		"the All link":                     "link All",
	})
}

func TestNumbersKeepTheirLabels(t *testing.T) {
	orders := table("Order|Items|Total", []string{"button Refund"}, "#7|12|$250.00", "#1042|3|$12.00")
	expect(t, pageOf("Orders", orders), map[string]string{
		"refund order 7":           "button Refund @ #7",
		"refund order #1042":       "button Refund @ #1042",
		"refund order number 1042": "button Refund @ #1042",
		"refund the $12 order":     "button Refund @ #1042",
		"refund the $250.00 order": "button Refund @ #7",
		"refund #7":                "button Refund @ #7",
		"refund 1042":              "button Refund @ #1042",
		"refund #12":               "",
		"refund number 3":          "",
		"refund order 12":          "",
		"refund order 3":           "",
		"refund the $3 order":      "",
		"refund the €12 order":     "",
		"refund orders under $12":  "",
	})
}

func TestALinkIsNotNamedByItsSentence(t *testing.T) {
	const policy = "link privacy policy @ Read the terms and our"
	expect(t, pageOf("", table("", []string{"link privacy policy"}, "Read the terms and our")), map[string]string{
		`the link "terms"`:           "",
		"the terms link":             "",
		"the link next to the terms": policy,
		"the privacy link":           policy,
	})
}

func TestTheDayAndMonthOfADateStayTogether(t *testing.T) {
	expect(t, pageOf("", table("", []string{"button Book"}, "March Ltd|3 April", "Acme|14 April")), map[string]string{
		"book 14 April": "button Book @ Acme",
		"book April 14": "button Book @ Acme",
		"book 14 March": "",
		"book 3 March":  "",
	})
}

func TestDescriptionsOfForms(t *testing.T) {
	submits := func(c *Control) { c.Submits = true }
	page := pageOf("Checkout", []*Control{
		control("searchbox Find a product"),
		control("link About us"),
		control("link Pricing"),
		control("link Cart (2)"),
		control("textbox E-mail"),
		control("textbox Confirm email"),
		control("textbox First name"),
		control("textbox Last name"),
		control("textbox City", underHeading("Billing address")),
		control("textbox City", underHeading("Shipping address")),
		control("textbox", withHints("promo_code")),
		control("textbox From"),
		control("textbox To"),
		control("textbox Check-in date"),
		control("combobox Country"),
		control("checkbox I accept the terms"),
		control("button Sign in", submits),
		control("button Zoom out"),
		control("button ×"),
		control("button", withHints("icon-gear")),
		control("button Copy link"),
		control("button Accept all cookies"),
	})
	expect(t, page, map[string]string{
		"the search box":                       "searchbox Find a product",
		"search bar":                           "searchbox Find a product",
		"the about link":                       "link About us",
		"go to the pricing page":               "link Pricing",
		"shopping basket":                      "link Cart (2)",
		"email field":                          "textbox E-mail",
		"the email address input":              "textbox E-mail",
		"the first name field":                 "textbox First name",
		"surname":                              "textbox Last name",
		"the name field":                       "textbox First name; textbox Last name",
		"billing city":                         "textbox City @ Billing address",
		"city in the delivery address section": "textbox City @ Shipping address",
		"the promo code box":                   "textbox @ promo_code",
		"the from field":                       "textbox From",
		"the To field":                         "textbox To",
		"check in date":                        "textbox Check-in date",
		"the country drop-down":                "combobox Country",
		"the country select":                   "combobox Country",
		"the dropdown":                         "combobox Country",
		"the terms checkbox":                   "checkbox I accept the terms",
		"the login button":                     "button Sign in",
		"the submit button":                    "button Sign in",
		"the close button":                     "button ×",
		"the x button":                         "button ×",
		"the × button":                         "button ×",
		"the settings icon":                    "button @ icon-gear",
		"the copy link button":                 "button Copy link",
		"accept cookies":                       "button Accept all cookies",
		"zoom in":                              "",
		"the zoom in button":                   "",
		"sign out":                             "",
		"sign up":                              "",
		"sign in with Google":                  "",
		"the phone field":                      "",
		"the country checkbox":                 "",
		"the ✓ button":                         "",
		"the blue sign in button":              "",
	})
	for key, want := range map[string]string{
		"email":        "textbox E-mail",
		"first_name":   "textbox First name",
		"shippingCity": "textbox City @ Shipping address",
		"promo_code":   "textbox @ promo_code",
		"5":            "textbox E-mail",
		"q":            "searchbox Find a product",
		"to":           "textbox To",
		"city":         "textbox City @ Billing address; textbox City @ Shipping address",
		"pricing":      "",
		"work_email":   "",
	} {
		if got := linesOf(FindField(key, page).Matches); got != want {
			t.Errorf("the key %s: got %q, want %q", key, got, want)
		}
	}
}

func TestANameThatMeansSomethingElseDoesNotMatch(t *testing.T) {
	for description, name := range map[string]string{
		"save":                "Don't save",
		"delete":              "Delete all",
		"the account button":  "Delete account",
		"follow":              "Following",
		"delete the file":     "Delete files",
		"delete message":      "Delete all messages",
		"delete the page":     "Delete account",
		"order":               "Cancel order",
		"approve":             "Approve and pay",
		"subscribe":           "Unsubscribe",
		"low to high":         "High to low",
		"transfer to savings": "Transfer from savings",
		"delete shop-db":      "Delete shop-db-staging",
		"pay $10":             "Pay $100",
	} {
		expect(t, pageOf("", controls("button "+name)), map[string]string{description: "", name: "button " + name})
	}
}

func TestHeadingsDoNotStandInForARow(t *testing.T) {
	expect(t, pageOf("shop-db-staging", table("", deleteButton, "nightly-7")), map[string]string{
		"delete shop-db-staging":              "",
		"delete nightly-7 of shop-db-staging": "button Delete @ nightly-7",
	})
	expect(t, pageOf("shop-db-staging", controls("button Delete")), map[string]string{
		"delete shop-db-staging": "button Delete",
		"delete shop-db":         "",
	})
	expect(
		t,
		pageOf("Teapots and kettles", table("", []string{"button Buy"}, "Red teapot|also in blue", "Blue kettle")),
		map[string]string{"buy the blue teapot": "", "buy the red teapot": "button Buy @ Red teapot"},
	)
}

func TestAFieldDoesNotMatchItsNeighboursLabel(t *testing.T) {
	inGroup := func(c *Control) {
		c.Rows = []Row{{Texts: []string{"Street", "Postcode"}}}
		c.Near = "Postcode"
	}
	expect(
		t,
		pageOf("", []*Control{control("combobox Country", inGroup)}),
		map[string]string{"the postcode dropdown": ""},
	)
}

func TestADialogComesFirst(t *testing.T) {
	behind := func(c *Control) { c.BehindDialog = true }
	inDialog := func(c *Control) { c.Area, c.Line = "dialog", "the dialog's" }
	page := pageOf("", []*Control{control("button Delete", behind), control("button Delete", inDialog)})
	expect(t, page, map[string]string{"delete": "the dialog's", "the delete button in the popup": "the dialog's"})
}

func TestAnEmbedderOnlyOrdersCandidates(t *testing.T) {
	embed := func(texts []string) ([][]float32, error) {
		vectors := make([][]float32, len(texts))
		for i, text := range texts {
			vectors[i] = []float32{0, 1}
			if text == "Careers" || text == "job openings" {
				vectors[i] = []float32{1, 0}
			}
		}
		return vectors, nil
	}
	answer, err := ParseDescription("job openings").Find(pageOf("", controls("link Pricing", "link Careers")), embed)
	if err != nil || len(answer.Matches) > 0 || len(answer.Candidates) != 1 || answer.Candidates[0].Name != "Careers" {
		t.Fatalf("got %+v, %v", answer, err)
	}
}

func FuzzFind(f *testing.F) {
	f.Add(`the first "x" of`, "Delete all", "a|b…")
	f.Add(`"" > 删除 to $1`, "×", "...|#1")
	f.Fuzz(func(t *testing.T, description, name, row string) {
		page := pageOf(row, table("", []string{"button " + name, "textbox " + name}, row, name))
		answer, err := ParseDescription(description).Find(page, nil)
		if err != nil || len(answer.Matches) > 0 && len(answer.Candidates) > 0 {
			t.Fatalf("got %+v, %v", answer, err)
		}
	})
}

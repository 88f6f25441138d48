package match

import (
	"strings"
	"testing"
)

func TestRewording(t *testing.T) {
	for _, c := range []struct {
		comparer labelComparer
		// same and different are lists of pairs, as "A=B|C=D".
		same, different string
	}{
		{
			labelComparer{kind: buttonLabel},
			"Save=Save changes|Sign in=Log in|Sign in=Login|Place order=Place your order|" +
				"Add to cart=Add to basket|Send=Send message|Search=Search now|Delete=Remove|Next=Next page|" +
				"Checkout=Go to checkout|Details=View details|Cart (2)=Cart (3)|Submit=Submit form|" +
				"Download=Download report|Continue=Continue to payment|Delete draft=Delete this draft|" +
				"Create repository=Create new repository|Export CSV=Export as CSV|Save changes=Save settings|" +
				"Apply=Apply filters|Book=Book now|Pay=Pay now",
			"Save=Don't save|Save=Save as draft|Save=Save draft|Save=Save and delete|Save=Save and close|" +
				"Subscribe=Unsubscribe|Delete=Delete all|Delete=Delete account|Enable=Disable|Pay $10=Pay $100|" +
				"Pay=Pay $100|Cancel=Cancel order|Cancel=Cancel subscription|Sign in=Sign out|Sign in=Sign up|" +
				"Sign in=Sign in with Google|Add to cart=Add to wishlist|Add=Add to wishlist|" +
				"Delete file=Delete files|" +
				"Low to high=High to low|Follow=Following|Speichern=Nicht speichern|Order=Cancel order|" +
				"Order=View order|Edit 12=Edit 13|Plan A=Plan|Send=Send to everyone|Send=Send later|" +
				"Publish=Publish publicly|Show password=Hide password|Open issue=Close issue|+=−|C++=C|" +
				"Place order=Place test order|Accept=Accept all|Approve=Approve and pay|Send=Send money|" +
				"Submit=Submit payment|Archive=Archive everything|Delete=Delete permanently|Next=Next year|" +
				"Export=Export and delete|Transfer to=Transfer from|Move to archive=Move from archive|" +
				"Remove from list=Delete list|Zoom +=Zoom -|A+=A-|Pro=Pro+|Report (2030)=Report (2031)",
		},
		{
			labelComparer{kind: fieldLabel},
			"Email=Email address|Email=E-mail|Email=Your email|Name=Full name|First name=Given name|" +
				"Postcode=ZIP code|Phone=Telephone number|City=City or town|Country=Choose a country|" +
				"Date of birth=Birth date|Email=Email (required)|Password=Enter your password|" +
				"I accept the terms=I agree to the terms|Tax number=Tax no.|Notes=Additional notes|Quantity=Qty",
			"Email=Confirm email|Name=Company name|Name=User name|First name=Last name|" +
				"Billing address=Shipping address|Password=New password|Amount=Tip amount|" +
				"I accept the terms=I do not accept the terms|From=To|Price=Max price|Address=Email address|" +
				"Address line 1=Address line 2|Company=Company number|To date=Date from|To account=Account",
		},
		{
			labelComparer{kind: fieldLabel, sameFallback: true},
			"Country=Country of residence|Email=Email for receipts",
			"Email=Email of a friend|Name=Name on card|Send me offers=Never send me offers",
		},
		{
			labelComparer{kind: headingLabel},
			"Good morning, Ada=Good evening, Ada|Step 1 of 2=Step 1 of 3",
			"Step 1 of 2=Step 2 of 2|Hello, Ada=Hello, Bob",
		},
		{
			labelComparer{kind: fieldLabel, section: []string{"issue"}},
			"Title=Issue title",
			"Title=Job title",
		},
		{
			labelComparer{kind: buttonLabel, row: []string{"ann"}, section: []string{"account"}},
			"Delete=Delete Ann",
			"Delete=Delete Bob|Close=Close account",
		},
	} {
		checkPairs(t, c.comparer, c.same, true)
		checkPairs(t, c.comparer, c.different, false)
	}
}

// checkPairs compares each pair of labels in both directions.
func checkPairs(t *testing.T, comparer labelComparer, pairs string, want bool) {
	t.Helper()
	for pair := range strings.SplitSeq(pairs, "|") {
		a, b, _ := strings.Cut(pair, "=")
		if comparer.same(a, b) != want || comparer.same(b, a) != want {
			t.Errorf("%q and %q are the same: want %v", a, b, want)
		}
	}
}

func TestQuestionMatches(t *testing.T) {
	for message, want := range map[string]bool{
		"Delete this draft?":                        true,
		"Are you sure you want to remove the draft": true,
		"Delete all drafts?":                        false,
		"Delete the draft and close the account?":   false,
		"Publish this draft?":                       false,
	} {
		if QuestionMatches(message, "Delete the draft") != want {
			t.Errorf("%q: want %v", message, want)
		}
	}
}

func TestAnEchoedInputIsNotAFailure(t *testing.T) {
	const line = "No Frills Ltd saved"
	if MessageMatches(line, "saved") {
		t.Fatal(`"No" should negate the message when it is not known to be an input`)
	}
	if stripped := WithoutEchoedInput(line, "saved", []string{"No Frills Ltd"}); !MessageMatches(stripped, "saved") {
		t.Errorf("%q does not match after the input is removed", stripped)
	}
}

func TestMessageMatches(t *testing.T) {
	for line, want := range map[string]bool{
		"Order placed.":                    true,
		"Your order 12 was placed, no fee": true,
		"Order not placed":                 false,
		"Error: no order placed":           false,
		"Order":                            false,
	} {
		if MessageMatches(line, "order placed") != want {
			t.Errorf("%q: want %v", line, want)
		}
	}
}

func TestPathFits(t *testing.T) {
	for pair, want := range map[string]bool{
		"/a/my-repo/issues/3 /a/My_Repo/issues/*": true,
		"/x/done.html done.html":                  true,
		"/x/done /done":                           false,
		"/login /":                                false,
		"/ /":                                     true,
		"/a /a/*":                                 false,
	} {
		if path, pattern, _ := strings.Cut(pair, " "); PathFits(path, pattern) != want {
			t.Errorf("%s: want %v", pair, want)
		}
	}
}

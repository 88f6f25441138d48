package act

import "testing"

func TestWhatAMaskMayDo(t *testing.T) {
	for _, pair := range [][2]string{
		{"2025550134", "(202) 555-0134"}, {"202-555-0134", "2025550134"}, {"202.555.0134", "(202) 555-0134"},
		{"2025550134", "+1 (202) 555-0134"}, {"+1 202 555 0134", "12025550134"},
		{"+44 20 7946 0958", "+44 2079 460958"},
		{"+33 6 12 34 56 78", "+33612345678"}, {"20255", "(202) 55_-____"}, {"", "(___) ___-____"},
		{"n1 7aa", "N1 7AA"}, {"n17aa", "N1 7AA"}, {"abc-123", "ABC123"}, {" Ada  Lovelace ", "Ada Lovelace"},
		{"ada lovelace", "adalovelace"}, {"4242 4242 4242 4242", "4242424242424242"},
		{"de89370400440532", "DE89 3704 0044 0532"},
		{"03142031", "03/14/2031"}, {"14032031", "14.03.2031"}, {"14/03/2031", "14.03.2031"}, {"1231", "12 / 31"},
		{"1830", "18:30"},
		{"12345678900", "123.456.789-00"}, {"012345678", "012 345 678"}, {"12-34-56", "123456"},
		{"1234.5", "$1,234.50"}, {"1234.5", "1.234,50 €"}, {"1234,5", "1\u202f234,50"}, {"1234.5", "CHF 1’234.50"},
		{"1,99", "1.99"},
		{"1234", "1,234"}, {"1,234", "1234"}, {"1234567", "1.234.567"}, {"1234567", "₹12,34,567"}, {"$5", "5.00"},
		{"5", "R$ 5,00"},
		{"-5", "-5.00"}, {"-5", "-$5"}, {"-5", "$-5"}, {"50", "50 kg"}, {"50", "50%"}, {".5", "0.50"}, {"7", "07"},
		{"12.5", "12.5_"},
	} {
		if !isReformatting(pair[0], pair[1], '.') {
			t.Errorf("a field that was given %q and shows %q is refused, want it accepted", pair[0], pair[1])
		}
	}
}

func TestWhatAMaskMayNotDo(t *testing.T) {
	for _, pair := range [][2]string{
		{"1,99", "199"}, {"1,99", "$199.00"}, {"12.5", "125"}, {"250", "2.50"}, {"250", "$2.50"}, {"250", "2,50 €"},
		{"5", "0.05"},
		{"123456", "1,234.56"}, {"1234.56", "123,456"}, {"1.234,56", "1.23456"}, {"1.234", "1234"}, {"1250", "1.250"},
		{"1234.56", "1234 56"},
		{"-5", "5"}, {"5", "-5"}, {"5", "(5.00)"}, {"5k", "5"}, {"50 lb", "50 kg"}, {"€5", "$5"}, {"1e3", "13"},
		{"007", "7"},
		{"12345678901234567891", "12345678901234567892"}, {"1234", "4321"}, {"555", "1555"}, {"555", "+1 555"},
		{"1/2", "12"}, {"1 1/2", "11/2"}, {"10-20", "1020"}, {"1:30", "130"}, {"3/4/2031", "342031"},
		{"3/14/2031", "3142031"},
		{"3/4/2031", "34/20/31"}, {"2031-03-14", "20/31/0314"}, {"192.168.1.1", "19216811"}, {"1.2.3", "123"},
		{"new", "oldnew"}, {"abcdef", "abc"}, {"Ber", "Berlin"}, {"ada@x.org", "adax.org"},
		{"ada.b@x.org", "adab@x.org"},
		{"O'Brien", "OBrien"}, {"Smith-Jones", "SmithJones"}, {"shop-db-1", "shopdb1"}, {"my_name", "my-name"},
		{"C++", "C"},
		{"300 ml.", "300 m.l"}, {"Done.", "Done"}, {"", "old"}, {"...", ""},
	} {
		if isReformatting(pair[0], pair[1], '.') {
			t.Errorf("a field that was given %q and shows %q is accepted, want it refused", pair[0], pair[1])
		}
	}
}

func TestThePagesDecimalMarkDecidesWhatIsAmbiguous(t *testing.T) {
	for _, c := range []struct {
		text, value string
		mark        rune
		accepted    bool
	}{
		{"1234", "1.234", ',', true},
		{"1234", "1.234", noDecimalMark, true},
		{"1234", "1,234", ',', false},
		{"1,234", "1234", ',', false},
		{"1234.5", "1,234.50", ',', true},
	} {
		if isReformatting(c.text, c.value, c.mark) != c.accepted {
			t.Errorf("given %q, showing %q, decimal mark %q: want accepted = %v", c.text, c.value, c.mark, c.accepted)
		}
	}
}

func TestAnEditorKeepsEverythingButWhiteSpace(t *testing.T) {
	for value, accepted := range map[string]bool{
		"Stir.\nAdd 300 ml.": true, "Stir.\n\nAdd\u00a0300 ml. ": true,
		"Stir.\nAdd 300 m.l": false, "Stir.Add 300 ml.": false, "stir.\nadd 300 ml.": false, "Stir\nAdd 300 ml": false,
	} {
		if holds("rich", "Stir.\nAdd 300 ml.", value, '.') != accepted {
			t.Errorf("an editor that shows %q: want accepted = %v", value, accepted)
		}
	}
}

func TestTypingAddsItsText(t *testing.T) {
	for _, c := range []struct {
		kept, added, value string
		accepted           bool
	}{
		{"One", " two", "One two", true},
		{"One three", "two ", "One two three", true},
		{"One", " ", "One ", true},
		{"(202) 5__-____", "550134", "(202) 555-0134", true},
		{"123", "45", "12,345", true},
		{"", "1,99", "199", false},
		{"1.", "5", "1.", false},
		{"two", "two", "two!", false},
		{"One", " ", "One", false},
	} {
		if holdsAddition("text", c.kept, c.added, c.value, '.') != c.accepted {
			t.Errorf("%q added to %q, showing %q: want accepted = %v", c.added, c.kept, c.value, c.accepted)
		}
	}
}

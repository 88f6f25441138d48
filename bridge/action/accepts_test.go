package action

import "testing"

func TestReformats(t *testing.T) {
	for want, pairs := range map[bool][][2]string{
		true: {
			{"2025550134", "(202) 555-0134"}, {"202-555-0134", "2025550134"}, {"2025550134", "+1 (202) 555-0134"}, {"n1 7aa", "N1 7AA"},
			{"1234.5", "$1,234.50"}, {"1234.5", "1.234,50 €"}, {"-5", "-5.00"}, {"50", "50 kg"}, {"03142031", "03/14/2031"}, {"", "(___) ___-____"},
		},
		false: {
			{"12.5", "125"}, {"-5", "5"}, {"5", "-5"}, {"new", "oldnew"}, {"555", "1555"}, {"abcdef", "abc"}, {"ada@x.org", "adax.org"},
			{"007", "7"}, {"", "old"}, {"...", ""}, {"1234", "4321"}, {"12345678901234567891", "12345678901234567892"},
		},
	} {
		for _, pair := range pairs {
			if reformats(pair[0], pair[1]) != want {
				t.Errorf("reformats(%q, %q) is not %v", pair[0], pair[1], want)
			}
		}
	}
}

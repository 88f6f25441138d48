package sensitive

import (
	"math/rand/v2"
	"strings"
	"testing"
)

// check runs cases in which the text between « and » must be redacted, and all other text must stay.
func check(t *testing.T, redact func(string) string, cases []string) {
	t.Helper()
	for _, marked := range cases {
		given, want := "", ""
		for i, part := range strings.Split(strings.ReplaceAll(marked, "»", "«"), "«") {
			given += part
			if i%2 == 1 {
				part = Redacted
			}
			want += part
		}
		got := redact(given)
		if got != want {
			t.Errorf("%s\n got %s\nwant %s", given, got, want)
		}
		if again := redact(got); again != got {
			t.Errorf("redacting %s again gives %s", got, again)
		}
	}
}

func TestText(t *testing.T) {
	check(t, Text, []string{
		"Card «4111 1111 1111 1111» 12 29, CVC: «123»",
		"Amex «3782-822463-10005», and «5555555555554444».",
		"Order 2031 «4242\u00a04242\u00a04242\u00a04242»",
		"Use «sk_live_" + "abcdefghijklmnop» or «AKIA" + "IOSFODNN7EXAMPLE».",
		"AWS_SECRET=«wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY»",
		"Production «acme_live_9fQ2xLr7TzK4mWv8Bn3Ys6Hd» created today",
		"Staging «9f86d081884c7d659a2feaa0c55ad015»",
		"API key: «550e8400-e29b-41d4-a716-446655440000»",
		"Your password is «hunter2hunter2». Your verification code is «482913».",
		"Bearer «eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl»",
		"«-----BEGIN RSA PRIVATE KEY-----\nMIIB\n-----END RSA PRIVATE KEY-----» follows",
		"Open https://shop.test/reset/«a81f3c9e77» or /invite/«Zk29aB71x» now",
		"postgres://app:«s3cr3t»@db.test/app",

		"Order 4111111111111112, ISBN 9780306406157, call +49 30 1234 5678 901, pi is 3.4111111111111111",
		"Scores 41 11 11 11 11 11 11 11 and the key takeaways; a token represents words; password requirements",
		"commit da39a3ee5e6b4b0d3255bfef95601890afd80709, request 550e8400-e29b-41d4-a716-446655440000",
		"getElementsByTagNameNS WebGL2RenderingContextBase XMLHttpRequestEventTarget SSL_CTX_set_tlsext_status_cb",
		"Donaudampfschifffahrtsgesellschaft Python-3.11.2-x86_64-linux-gnu.tar.gz",
		"2031-03-14T09:00:00Z sk-learn-tutorial-part-2",
		"/usr/lib/x86_64-linux-gnu/libstdc++.so.6.0.30 https://a.test/blog/2031/03/ten-tips-for-2031?page=2",
	})
}

func TestURL(t *testing.T) {
	check(t, URL, []string{
		"https://a.test/reset/«a81f3c9e77»",
		"https://a.test/accounts/reset/MQ/«c3k2x1-9f86d081884c7d659a2f»/",
		"https://a.test/verify-email/«550e8400-e29b-41d4-a716-446655440000»?lang=de",
		"https://a.test/#/invite/«Zk29aB71x»",
		"https://a.test/post.php?post=5&_wpnonce=«ab12cd34ef»",
		"https://a.test/cb#access_token=«abcdefghijklmnop»&expires=3600",
		"https://a.test/login?next=%2Freset%2F«a81f3c9e77»",
		"https://a.test/x/«eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl»",
		"https://a.test/cart;jsessionid=«1A530637289A03B07199A44E8D531427»",

		"https://a.test/orders/550e8400-e29b-41d4-a716-446655440000?code=DE&key=price&page=2",
		"https://a.test/a/b/commit/da39a3ee5e6b4b0d3255bfef95601890afd80709",
		"https://a.test/help/reset/instructions",
		"https://a.test/auth/oauth2-getting-started-guide/",
		"https://a.test/how-to-reset-your-router/model-ax3000",
		"https://a.test/wiki/%E6%9C%88%E3%81%AE%E5%BC%95%E5%8A%9B%E3%81%A8%E3%81%AF",
		"https://a.test/watch?v=dQw4w9WgXcQ",
	})
}

func TestPagesWithUnlabelledTokensStayApart(t *testing.T) {
	one := URL("https://a.test/r/9fQ2xLr7TzK4mWv8Bn3Ys6Hd")
	other := URL("https://a.test/r/Xc81LqPz03MvTn5RkW7yBd2J")
	if one == other || strings.Contains(one, "9fQ2") || strings.Contains(other, "Xc81") || URL(one) != one {
		t.Errorf("they are stored as %s and %s", one, other)
	}
}

func TestRandomKeysAreFoundWithoutALabel(t *testing.T) {
	const lower, upper, digits = "abcdefghijklmnopqrstuvwxyz", "ABCDEFGHIJKLMNOPQRSTUVWXYZ", "0123456789"
	const tries, length, minFound = 2000, 32, 1900
	random := rand.New(rand.NewPCG(1, 2))
	for name, alphabet := range map[string]string{
		"hex":    digits + "abcdef",
		"base36": lower + digits,
		"base62": lower + upper + digits,
		"base64": lower + upper + digits + "-_",
	} {
		found := 0
		for range tries {
			key := make([]byte, length)
			for i := range key {
				key[i] = alphabet[random.IntN(len(alphabet))]
			}
			if !strings.Contains(Text(string(key)), string(key)) {
				found++
			}
		}
		t.Logf("%s: %d of %d", name, found, tries)
		if found < minFound {
			t.Errorf("only %d of %d %s keys are found", found, tries, name)
		}
	}
}

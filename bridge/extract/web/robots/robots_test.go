package robots

import (
	"strings"
	"testing"
	"time"
)

// simpleExample is the file of RFC 9309, section 5.1.
const simpleExample = `User-Agent: *
Disallow: *.gif$
Disallow: /example/
Allow: /publications/

User-Agent: foobot
Disallow:/
Allow:/example/page.html
Allow:/example/allowed.gif

User-Agent: barbot
User-Agent: bazbot
Disallow: /example/page.html

User-Agent: quxbot
`

func TestWhatIsAllowed(t *testing.T) {
	const all = "User-agent: *\n"
	for _, test := range []struct{ name, file, crawler, allowed, disallowed string }{
		{"5.1, any crawler", simpleExample, "bot", "/ /publications/a.gif /a.gifs", "/example/a /a/b.gif"},
		{"5.1, foobot", simpleExample, "foobot", "/example/page.html /example/allowed.gif /robots.txt", "/ /example/"},
		{"5.1, barbot", simpleExample, "barbot", "/example/ /a.gif", "/example/page.html"},
		{"5.1, bazbot", simpleExample, "BazBot", "/example/ /a.gif", "/example/page.html"},
		{"5.1, an empty group", simpleExample, "quxbot", "/example/page.html /a.gif", ""},
		{"5.2, longest match", all + "Allow: /page/\nDisallow: /page/no.gif", "bot", "/page/a", "/page/no.gif"},
		{
			"merged groups", "user-agent: Bot\ndisallow: /foo\n" + all + "disallow: /x\nuser-agent: bot/2\ndisallow: /baz",
			"bot", "/x", "/foo /baz",
		},
		{"a name's prefix is another name", "User-agent: bo\nUser-agent: bot-x\nDisallow: /", "bot", "/", ""},
		{"only the front page", all + "Disallow: /\nAllow: /$", "bot", "/", "/private/ /?a"},
		{"anchored at the start", all + "Disallow: /tag/*/feed", "bot", "/blog/tag/x/feed /tag/feed", "/tag/x/feeds"},
		{"anchored at the end", all + "Disallow: /a*ab$\nDisallow: /c$d", "bot", "/ab /aabc /c", "/aab /aabab /c$d"},
		{"a tie", all + "Disallow: /a\nAllow: /a\nAllow: /b\nDisallow: /b", "bot", "/a /b", ""},
		{"case", all + "DISALLOW: /a # /b", "bot", "/A /b", "/a"},
		{"an empty rule", all + "Disallow:\nUser-agent: other\nDisallow: /", "bot", "/", ""},
		{"a rule before any group", "Disallow: /\n" + all + "Disallow: /a", "bot", "/b", "/a"},
		{"other records", all + "Sitemap: /s\nnonsense\nUser-agent: other\nDisallow: /a", "bot", "/", "/a"},
		{"byte order mark and CR", "\ufeffUser-agent: *\rDisallow: /a\r\nDisallow: /b", "bot", "/", "/a /b"},
		{"figure 4, UTF-8", all + "Disallow: /ツ\nDisallow: /a%e3%83%84", "bot", "/", "/%E3%83%84 /aツ /a%E3%83%84"},
		{"figure 4, ASCII", all + "Disallow: /%62%61%7A\nDisallow: /a/b", "bot", "/a%2Fb /%", "/baz /b%61z"},
		{"figure 4, query", all + "Disallow: /a?b=https://c", "bot", "/a", "/a?b=https%3A%2F%2Fc /a?b=https://c"},
		{"figure 6", all + "Disallow: /a-%2A.html\nDisallow: /b-%24", "bot", "/a-x.html /b-", "/a-*.html /b-$"},
		{"many wildcards", all + "Disallow: /" + strings.Repeat("*a", 99) + "b", "bot", "/" + strings.Repeat("a", 999), ""},
	} {
		rules := Parse(test.file, test.crawler)
		for path := range strings.FieldsSeq(test.allowed) {
			if !rules.Allows(path) {
				t.Errorf("%s: %s is disallowed", test.name, path)
			}
		}
		for path := range strings.FieldsSeq(test.disallowed) {
			if rules.Allows(path) {
				t.Errorf("%s: %s is allowed", test.name, path)
			}
		}
	}
}

func TestCrawlDelay(t *testing.T) {
	for file, want := range map[string]time.Duration{
		"User-agent: other\nCrawl-delay: soon\nUser-agent: *\nCrawl-delay: 1.5": 1500 * time.Millisecond,
		"User-agent: *\nCrawl-delay: 2\nUser-agent: other\nCrawl-delay: 600":    2 * time.Second,
		"User-agent: *\nCrawl-delay: 9\nUser-agent: bot\nCrawl-delay: 3":        3 * time.Second,
		"User-agent: bot\nUser-agent: other\nDisallow: /a\nCrawl-delay: 4":      4 * time.Second,
		"User-agent: bot\nCrawl-delay: NaN\nCrawl-delay: -1":                    0,
		"User-agent: bot\nCrawl-delay: 1e99":                                    maxDelay,
	} {
		if got := Parse(file, "bot").Delay; got != want {
			t.Errorf("%q: got %v, want %v", file, got, want)
		}
	}
}

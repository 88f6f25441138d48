package article

import "testing"

func TestMetadata(t *testing.T) {
	for _, test := range []struct {
		name, page string
		want       Article
	}{
		{
			"JSON-LD with a reference to the author",
			`<script type="application/ld+json">{"@graph":[{"@id":"#a","name":"Ann Lee"},
			{"@type":["NewsArticle"],"headline":"Fish &amp; ferries","author":[{"@id":"#a"},"Bo Kim"],
			"datePublished":"2031-03-14T09:30:00+0100"}]}</script>`,
			Article{Title: "Fish & ferries", Author: "Ann Lee, Bo Kim", Date: "2031-03-14T09:30:00+01:00"},
		},
		{
			"meta tags",
			`<meta property="og:title" content="Ferry | The Daily Tide">
			<meta property="og:site_name" content="The Daily Tide">
			<meta name="author" content="By Ann Lee"><meta name="date" content="2031/3/14">`,
			Article{Title: "Ferry", Author: "Ann Lee", Date: "2031-03-14"},
		},
		{
			"site name first, and a visible byline",
			`<title>Harbour - Ferry</title><p class="byline">By Ann Lee on March 14th, 2031</p>`,
			Article{Title: "Ferry", Author: "Ann Lee", Date: "2031-03-14"},
		},
		{
			"short last part of the title element",
			`<title>The ferry is late - Tide</title><time>14 Mar 2031</time>`,
			Article{Title: "The ferry is late", Date: "2031-03-14"},
		},
		{
			"one title element for all pages",
			`<title>Harbour Tea</title><h1>Why tides happen</h1>`,
			Article{Title: "Why tides happen"},
		},
		{
			"a logo as the only h1",
			`<title>Why tides happen</title><h1><a href="/">Harbour Tea</a></h1>`,
			Article{Title: "Why tides happen"},
		},
		{
			"Chinese",
			`<title>渡轮停航_新闻网</title><h1>渡轮停航</h1><span class="date">2031年3月14日</span>`,
			Article{Title: "渡轮停航", Date: "2031-03-14"},
		},
		{
			"dash inside a meta title",
			`<meta property="og:title" content="The ferry is late - again">`,
			Article{Title: "The ferry is late - again"},
		},
		{
			"author and date of a comment",
			`<h1>Ferry</h1><div id="comments"><b class="author">Troll</b><time datetime="2031-03-15"></time></div>`,
			Article{Title: "Ferry"},
		},
	} {
		got := Find(parse(t, test.page), address)
		if got.Title != test.want.Title || got.Author != test.want.Author || got.Date != test.want.Date {
			t.Errorf("%s: got %+v, want %+v", test.name, got, test.want)
		}
	}
}

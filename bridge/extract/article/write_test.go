package article

import "testing"

func TestMarkdown(t *testing.T) {
	for _, test := range []struct{ name, source, want string }{
		{"relative link", `<a href="../a?q=1">A</a>`, "[A](https://www.harbour.example/a?q=1)"},
		{"script link and hidden text", `<del>B</del> <a href="javascript:go()">C</a><p hidden>D</p>`, "~~B~~ C"},
		{"language on a wrapper", "<div class=highlight-go><pre>a\n\n\n  b</pre></div>", "```go\na\n\n\n  b\n```"},
		{"emphasis in code", `<pre><code class=language-sql>f(<em><code>x</code></em>)`, "```sql\nf(x)\n```"},
		{"definition list", `<dl><dt>Term</dt><dd>Meaning</dd></dl>`, "Term\n\nMeaning"},
		{"permalink", `<h2>Title<a href="#title">¶</a></h2>`, "## Title"},
		{
			"blocks in cells",
			`<table><tr><th>A<th>B<tr><td><p>1<p>2<td><ul><li>x<li>y</ul></table>`,
			"| A | B |\n|---|---|\n| 1 2 | • x • y |",
		},
		{"layout table", `<table><tr><td><h2>Layout</h2><td>Text</table>`, "## Layout\n\nText"},
		{"huge span", `<table><tr><th colspan=999999999>A<tr><td>1</table>`, "| A |\n|---|\n| 1 |"},
	} {
		if got := Markdown(parse(t, test.source), address); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestText(t *testing.T) {
	source := "<h1>A</h1><p>b\n <a href=/x>c</a>d<br>e</p><script>go()</script>" +
		"<pre> f\n  g</pre><ul><li>h<li>i</ul><table><tr><td>j<td>k</table>"
	if got, want := Text(parse(t, source)), "A\n\nb cd\ne\n\n f\n  g\n\nh\ni\n\nj\tk"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

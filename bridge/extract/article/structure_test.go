package article

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

// inSite puts a title and content between a site's menu and its footer.
func inSite(title, head, content string) string {
	return "<title>" + title + " | Harbour</title>" + head +
		`<header><nav><a href="/">Home</a> <a href="/about">About us</a> <a href="/login">Sign in</a></nav></header>` +
		"<main><h1>" + title + "</h1>" + content + "</main>" +
		`<footer><p>© Harbour. All rights reserved.</p><a href="/terms">Terms</a></footer>`
}

func threadPage(posts []catalog.Post) string {
	var content strings.Builder
	for _, p := range posts {
		fmt.Fprintf(&content, `<div class="post message"><div class="post-header">
			<div class="note">edited by <a href="/users/moderator">Moderator</a></div>
			<a class="username" href="/users/%[1]s">%[1]s</a> <div class="user-stats">Joined 2019-05-01, Posts: 52</div>
			<time datetime="%[2]s">a while ago</time></div>
			<div class="post-body"><p>%[3]s</p></div><div class="actions"><a href="/reply">Reply</a></div></div>`,
			p.Author, p.Date, p.Text)
	}
	return inSite("Which ferry takes bicycles? - Forum", "", `<div class="thread">`+content.String()+"</div>")
}

var threadPosts = []catalog.Post{
	{
		Author: "ann",
		Date:   "2031-03-14",
		Text:   "I want to cross with my bicycle on Sunday. Does anyone know which ferry takes it?",
	},
	{
		Author: "bo",
		Date:   "2031-03-15",
		Text:   "I took mine on the early one last week, and I did not have to pay for it.",
	},
	{Author: "ann", Date: "2031-03-16", Text: "Thanks!"},
}

func TestThreadHasEveryPost(t *testing.T) {
	found := Find(parse(t, threadPage(threadPosts)), address.JoinPath("../../forum/threads/ferry.12"))
	if found.PageType != "forum" || !slices.Equal(found.Posts, threadPosts) {
		t.Errorf("got a %s with %+v", found.PageType, found.Posts)
	}
	if got := Markdown(found.Body, nil); !strings.Contains(got, "**bo** · 2031-03-15\n\nI took mine") {
		t.Errorf("got %s", got)
	}
}

func shopPage(description string, count int) string {
	var cards strings.Builder
	for i := range count {
		fmt.Fprintf(&cards, `<li class="product-card"><h4>Sale</h4><a href="/products/%[1]d"><img src="%[1]d.png"></a>
			<h3>Green tea number %[1]d</h3><p class="price">$%[1]d.50</p><a href="/products/%[1]d">View details</a></li>`, i)
	}
	return inSite("Green teas", "", `<div class="collection-description">`+description+`</div>`+
		`<div class="filters">Sort by price</div><ul class="product-grid">`+cards.String()+"</ul>")
}

func TestListingHasEveryItem(t *testing.T) {
	const count = 24
	const description = "<p>Shop our collection of green teas, which we buy from small gardens and pack by hand.</p>"
	for _, paragraphs := range []int{0, 6} {
		page := shopPage(strings.Repeat(description, paragraphs), count)
		found := Find(parse(t, page), address.JoinPath("../../collections/green"))
		if len(found.Entries) != count {
			t.Fatalf("got a %s with %+v", found.PageType, found.Entries)
		}
		markdown := Markdown(found.Body, nil)
		for i, entry := range found.Entries {
			title, link := fmt.Sprint("Green tea number ", i), fmt.Sprint("https://www.harbour.example/products/", i)
			if entry.Title != title || entry.URL != link || !strings.Contains(markdown, "["+title+"]("+link+")") {
				t.Fatalf("item %d is %+v in %s", i, entry, markdown)
			}
		}
	}
}

func TestProductHasPriceAndSpecifications(t *testing.T) {
	const details = `<button>Add to cart</button><div class="product-description">
		<p>This kettle boils a litre in two minutes, and keeps it at the heat that your tea needs.</p>
		<h2>Specifications</h2><table><tr><th>Capacity<td>1 litre<tr><th>Power<td>1200 W</table></div>`
	const declared = `<script type="application/ld+json">
		{"@type": "Product", "offers": {"price": 39.5, "priceCurrency": "EUR"}}</script>`
	specifications := []catalog.Specification{{Name: "Capacity", Value: "1 litre"}, {Name: "Power", Value: "1200 W"}}
	for price, page := range map[string]string{
		"$39.50":   inSite("Steel kettle", "", `<p class="product-price"><del>$49.00</del> $39.50</p>`+details),
		"39.5 EUR": inSite("Steel kettle", declared, details),
	} {
		found := Find(parse(t, page), address.JoinPath("../../products/steel-kettle"))
		product := found.Product
		if product == nil || product.Price != price || !slices.Equal(product.Specifications, specifications) {
			t.Errorf("%s: got a %s with %+v", price, found.PageType, product)
		}
		if got := Markdown(found.Body, nil); !strings.Contains(got, price) || !strings.Contains(got, "1200 W") {
			t.Errorf("%s: got %s", price, got)
		}
	}
}

func TestLacksContent(t *testing.T) {
	for content, want := range map[string]bool{
		"": true,
		`<form><label>Email <input></label><button>Sign in</button></form>`: true,
		`<p>Closed today.</p>`:                      false,
		`<ul><li><a href="/a">Chapter one</a></ul>`: false,
		"<form>" + prose("Text", 5) + "</form>":     false,
	} {
		if got := Find(parse(t, inSite("Welcome", "", content)), address).LacksContent; got != want {
			t.Errorf("%.40s: got %v", content, got)
		}
	}
}

func TestSavedPageThatScriptsWouldDraw(t *testing.T) {
	for name, content := range map[string]string{
		"streamed": `<template id="B:0"></template></main><div hidden id="S:0">` + prose("Kept", 2) + "</div>",
		"noscript": `<div id="app">Loading</div><noscript>` + prose("Kept", 10) + "</noscript>",
	} {
		if text := Text(Find(parse(t, inSite("Ferry", "", content)), address).Body); !strings.Contains(text, "Kept1") {
			t.Errorf("%s: got %q", name, text)
		}
	}
}

// BenchmarkFind shows whether time and memory stay in proportion at ten times a page's size.
func BenchmarkFind(b *testing.B) {
	for name, pageOf := range map[string]func(count int) string{
		"article": func(count int) string { return inSite("Ferry", "", prose("Text", count)) },
		"thread":  func(count int) string { return threadPage(slices.Repeat(threadPosts, count/len(threadPosts))) },
		"listing": func(count int) string { return shopPage("", count) },
	} {
		for _, count := range []int{300, 3000} {
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				doc := parse(b, pageOf(count))
				b.ReportAllocs()
				for b.Loop() {
					Markdown(Find(doc, address).Body, nil)
				}
			})
		}
	}
}

package catalog

// PageStructure says what kind of page a main text was taken from, and gives the parts that such a page has.
type PageStructure struct {
	// PageType is article, documentation, service, forum, collection, listing or product.
	PageType string `json:"pageType,omitempty"`
	// Posts are those of a forum's thread.
	Posts []Post `json:"posts,omitempty"`
	// Entries are the items of a listing or a collection.
	Entries []ListEntry `json:"entries,omitempty"`
	Product *Product    `json:"product,omitempty"`
}

// Post is one post of a thread.
type Post struct {
	Author string `json:"author"`
	// Date has the form of Byline.Date, or else is as the page writes it, such as "3 days ago".
	Date string `json:"date,omitempty"`
	Text string `json:"text"`
}

// ListEntry is one item of a listing.
type ListEntry struct {
	Title string `json:"title"`
	URL   string `json:"url"`
	// Text is all of the item's text.
	Text string `json:"text"`
}

// Product has the facts of a product's page.
type Product struct {
	// Price has its currency, as in "$4.50" or "4.50 EUR".
	Price          string          `json:"price,omitempty"`
	Specifications []Specification `json:"specifications,omitempty"`
}

// Specification is one property of a product.
type Specification struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

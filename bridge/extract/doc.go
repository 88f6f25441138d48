// Package extract groups the code that turns pages and files into articles and rows.
//
//   - dom represents a live or saved page as one HTML tree.
//   - article finds a page's main text, rows its tables and lists, and pagedata its embedded data.
//   - collect gathers the rows of a list that scrolls or has pages.
//   - document reads files: PDF, CSV, xlsx, JSON, HTML and text.
//   - jsonquery selects part of a JSON value.
//   - format writes rows, and format/paging splits long results into pages.
//   - web loads URLs in background tabs, for web/crawl and web/search.
//
// It is in layer 4, and memory and recipe may import it. It may import session, tab, layer 1, internal and libs.
package extract

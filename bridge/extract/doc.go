// Package extract groups the code that turns pages and files into articles and rows.
//
//   - dom represents a live or saved page as one HTML tree. The extractors work on that tree.
//   - article finds a page's main text, rows its tables and lists, and pagedata its embedded data.
//   - maintext is the model that article uses, and prices recognises prices for article and rows.
//   - collect gathers the rows of a list that scrolls or has pages.
//   - document reads files: PDF, CSV, xlsx, JSON, HTML and text.
//   - jsonquery selects part of a JSON value.
//   - format writes rows, and format/paging splits long results into pages.
//   - web loads URLs in background tabs, for web/crawl and web/search. web/robots reads robots.txt.
//
// The group is in layer 4, and memory and recipe may import it. It may import session, tab, layer 1, internal and libs.
//
// # Adding an extractor
//
// An extractor has these parts, besides a subcommand in tools/gw-extract. article and rows are examples.
//
//  1. Its logic is a new package here, with a function that takes a *dom.Page. It then works on live tabs and saved
//     files alike, and its tests need no browser: they build pages with dom.Parse.
//  2. Its declaration is in libs/catalog/extract.go: a new value of ExtractArgs.Kind, and a field of Extracted for the
//     result. One that needs many arguments of its own gets a new tool there instead.
//  3. Its handler is in bridge/host/tools/extracttools. The handler of the extract tool reads the page, and calls the
//     extractor for the requested kind.
//
// A new file type needs only a reader in document.
package extract

// Command gw-extract gives pages, lists, files and sites as clean text or rows.
package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func main() { cli.Main(newRoot) }

func newRoot(env *cli.Env) *cobra.Command {
	var commands []*cobra.Command
	for _, sub := range append(pageCommands(), backgroundCommands()...) {
		commands = append(commands, command(env, sub))
	}
	root := &cobra.Command{Use: "gw-extract", Short: "Get a page, list, file or site as clean text or rows"}
	return cli.Group(root, commands...)
}

// pageCommands are the subcommands that read a tab. All but collect are kinds of the extract tool.
func pageCommands() []cli.ToolCommand {
	return []cli.ToolCommand{
		{
			Tool:    catalog.Extract.Entry,
			Use:     "article",
			Fixed:   cli.Args{"kind": "article"},
			Without: []string{"fields", "nth", "type", "limit"},
			Short:   "Print the main text, with its title, author and date",
			Example: "gw-extract article\ngw-extract article --file saved.html --format text",
		},
		{
			Tool:    catalog.Extract.Entry,
			Use:     "table",
			Fixed:   cli.Args{"kind": "table"},
			Without: []string{"fields", "type"},
			Short:   "Print a table or grid",
			Example: "gw-extract table --format csv\ngw-extract table --nth 2 -o prices.xlsx",
		},
		{
			Tool:    catalog.Extract.Entry,
			Use:     "tables",
			Fixed:   cli.Args{"kind": "tables"},
			Without: []string{"fields", "nth", "type"},
			Short:   "Print every table",
			Example: "gw-extract tables -o all.xlsx",
		},
		{
			Tool:    catalog.Extract.Entry,
			Use:     "list",
			Fixed:   cli.Args{"kind": "list"},
			Without: []string{"nth", "type"},
			Short:   "Print the items that repeat, as records",
			Example: "gw-extract list --format jsonl\n" +
				"gw-extract list --selector .card --field name=h2 --field link=a@href",
		},
		{
			Tool:    catalog.Extract.Entry,
			Use:     "app-data",
			Fixed:   cli.Args{"kind": "app_data"},
			Without: []string{"ref", "selector", "fields", "nth", "type", "limit"},
			Short:   "Print the JSON that the page carries for its scripts",
			Example: "gw-extract app-data | jq .data",
		},
		{
			Tool:    catalog.Extract.Entry,
			Use:     "schema-org",
			Fixed:   cli.Args{"kind": "schema_org"},
			Without: []string{"ref", "selector", "fields", "nth"},
			Short:   "Print the page's schema.org items",
			Example: "gw-extract schema-org --type Product",
		},
		{
			Tool:    catalog.CollectAll.Entry,
			Use:     "collect",
			Short:   "Print all rows of a list that scrolls, loads more or has pages",
			Example: "gw-extract collect -o orders.csv\ngw-extract collect --selector .feed --limit 500 --format jsonl",
		},
	}
}

// backgroundCommands are the subcommands that read files, or read the web in background tabs.
func backgroundCommands() []cli.ToolCommand {
	query := []string{"query"}
	url := []string{"url"}
	return []cli.ToolCommand{
		{
			Tool:       catalog.ReadDownload.Entry,
			Use:        "file [NAME|PATH]",
			Positional: []string{"filename"},
			Short:      "Print a download or other file: PDF, CSV, TSV, xlsx, JSON, HTML or text",
			Example: "gw-extract file                       # the latest download\n" +
				"gw-extract file ./report.xlsx --sheet Sales --format csv",
		},
		{
			Tool:       catalog.ReadURL.Entry,
			Use:        "url URL",
			Positional: url,
			Short:      "Print a page or document, read in a background tab",
			Example:    "gw-extract url example.com/guide --budget 0",
		},
		{
			Tool:       catalog.LLMSurface.Entry,
			Use:        "surface [URL]",
			Positional: url,
			Short:      "Check whether a site offers llms.txt, Markdown pages or a sitemap",
			Example:    "gw-extract surface example.com",
		},
		{
			Tool:       catalog.LLMFetch.Entry,
			Use:        "llm [URL]",
			Positional: url,
			Short:      "Print a site's llms.txt, or a page's own Markdown",
			Example:    "gw-extract llm example.com --as llms_full",
		},
		{
			Tool:       catalog.DeepCrawl.Entry,
			Use:        "crawl URL",
			Positional: url,
			Short:      "Crawl a site, and list its pages or print their text",
			Example: "gw-extract crawl example.com/docs/ --max-pages 200 --match '/docs/*' -o docs.jsonl\n" +
				"gw-extract crawl example.com --format markdown",
		},
		{
			Tool:       catalog.SearchWeb.Entry,
			Use:        "search QUERY",
			Positional: query,
			Short:      "Search the web in a background tab",
			Example: "gw-extract search 'tide tables' --engines bing,brave\n" +
				"gw-extract search tides --searxng-url http://localhost:8888",
		},
		{
			Tool:       catalog.Research.Entry,
			Use:        "research QUERY",
			Positional: query,
			Short:      "Search, and quote the sources' passages that match",
			Example:    "gw-extract research 'why are there two tides a day'",
		},
		{
			Tool:    catalog.Prerender.Entry,
			Use:     "prerender",
			Short:   "Load links in the background; with --signed-in they then open faster",
			Example: "gw-extract prerender --signed-in --selector .results",
		},
	}
}

// Command gw-extract gives pages, lists, files and sites as clean text or rows.
package main

import (
	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

func main() {
	cli.Main(func(env *cli.Env) *cobra.Command {
		var commands []*cobra.Command
		for _, sub := range append(fromPage(), fromElsewhere()...) {
			commands = append(commands, command(env, sub))
		}
		return cli.Group(
			&cobra.Command{Use: "gw-extract", Short: "Get a page, list, file or site as clean text or rows"},
			commands...)
	})
}

func fromPage() []cli.ToolCommand {
	kind := func(name, use, short, example string, without ...string) cli.ToolCommand {
		return cli.ToolCommand{
			Tool:    catalog.Extract.Entry,
			Use:     use,
			Short:   short,
			Example: example,
			Fixed:   cli.Args{"kind": name},
			Without: without,
		}
	}
	return []cli.ToolCommand{
		kind("article", "article", "Print the main text, with its title, author and date",
			"gw-extract article\ngw-extract article --file saved.html --format text", "fields", "nth", "type", "limit"),
		kind(
			"table",
			"table",
			"Print a table or grid",
			"gw-extract table --format csv\ngw-extract table --nth 2 -o prices.xlsx",
			"fields",
			"type",
		),
		kind("tables", "tables", "Print every table", "gw-extract tables -o all.xlsx", "fields", "nth", "type"),
		kind(
			"list",
			"list",
			"Print the items that repeat, as records",
			"gw-extract list --format jsonl\ngw-extract list --selector .card --field name=h2 --field link=a@href",
			"nth",
			"type",
		),
		kind(
			"app_data",
			"app-data",
			"Print the JSON that the page carries for its scripts",
			"gw-extract app-data | jq .data",
			"ref",
			"selector",
			"fields",
			"nth",
			"type",
			"limit",
		),
		kind(
			"schema_org",
			"schema-org",
			"Print the page's schema.org items",
			"gw-extract schema-org --type Product",
			"ref",
			"selector",
			"fields",
			"nth",
		),
		{
			Tool:    catalog.CollectAll.Entry,
			Use:     "collect",
			Short:   "Print all rows of a list that scrolls, loads more or has pages",
			Example: "gw-extract collect -o orders.csv\ngw-extract collect --selector .feed --limit 500 --format jsonl",
		},
	}
}

func fromElsewhere() []cli.ToolCommand {
	query := []string{"query"}
	url := []string{"url"}
	return []cli.ToolCommand{
		{
			Tool:       catalog.ReadDownload.Entry,
			Use:        "file [NAME|PATH]",
			Positional: []string{"filename"},
			Short:      "Print a download or other file: PDF, CSV, TSV, xlsx, JSON, HTML or text",
			Example:    "gw-extract file                       # the latest download\ngw-extract file ./report.xlsx --sheet Sales --format csv",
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
			Short:      "List the forms that a site offers to models",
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
			Example:    "gw-extract crawl example.com/docs/ --max-pages 200 --match '/docs/*' -o docs.jsonl\ngw-extract crawl example.com --format markdown",
		},
		{
			Tool:       catalog.SearchWeb.Entry,
			Use:        "search QUERY",
			Positional: query,
			Short:      "Search the web in a background tab",
			Example:    "gw-extract search 'tide tables' --engines bing,brave\ngw-extract search tides --searxng-url http://localhost:8888",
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

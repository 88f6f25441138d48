package main

import (
	"strconv"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

// inspections are the subcommands that look into the page's markup, console and network traffic.
func inspections(env *cli.Env) []cli.ToolCommand {
	return []cli.ToolCommand{
		{
			Tool:    catalog.SnapshotPage.Entry,
			Use:     "snapshot",
			Short:   "Print the whole page as a tree, Markdown or HTML",
			Example: "gw-observe snapshot --format html --budget 0 > page.html",
		},
		{
			Tool:    catalog.Fingerprint.Entry,
			Use:     "fingerprint",
			Short:   "Print how the browser identifies itself",
			Example: "gw-observe fingerprint",
		},
		{
			Tool:    catalog.ConsoleLogs.Entry,
			Use:     "console",
			Short:   "List this site's console messages and errors, each with its source line",
			Example: "gw-observe console --level error --since last_action",
		},
		{
			Tool:       catalog.NetworkTraffic.Entry,
			Use:        "network [PATTERN|REQUEST]",
			Positional: []string{"url_pattern"},
			Short:      "List this site's requests, or show one with its headers, bodies and initiator",
			Example:    "gw-observe network /api/ --method POST --since last_action\ngw-observe network --failed\ngw-observe network r12",
		},
		{
			Tool:       catalog.QueryJSON.Entry,
			Use:        "json [REQUEST] [PATH]",
			Positional: []string{"source_id", "path"},
			Short:      "Print part of a response, given by its id or part of its URL",
			Example: "gw-observe json r12 --view schema\n" +
				"gw-observe json /api/flights 'rows[?price < 300].id'\n" +
				"gw-observe json report.json total --source download_file\n" +
				"gw-observe json - 'a[0]' < file.json",
			Adjust: func(args cli.Args) error {
				if args["source_id"] == "-" {
					args["source_id"] = nil
					args["json_string"] = "-"
				}
				return env.FromStdin("json_string")(args)
			},
		},
		{
			Tool:    catalog.ListStreams.Entry,
			Use:     "streams",
			Short:   "List the tab's WebSockets and event streams",
			Example: "gw-observe streams --active-only",
		},
		{
			Tool:       catalog.QueryJSON.Entry,
			Use:        "messages [STREAM] [PATH]",
			Positional: []string{"source_id", "path"},
			Fixed:      cli.Args{"source": "stream_messages"},
			Without:    []string{"json_string"},
			Short:      "Print the latest messages of a stream, or of all",
			Example: "gw-observe messages s1 '[*].data.price'\n" +
				"gw-observe messages --filter-predicate 'direction == sent'",
		},
	}
}

// markOrSelector takes a positional argument that is not a number for a selector.
func markOrSelector(args cli.Args) error {
	word, isGiven := args["mark_id"].(string)
	if _, err := strconv.Atoi(word); isGiven && err != nil {
		args["mark_id"] = nil
		args["selector"] = word
	}
	return nil
}

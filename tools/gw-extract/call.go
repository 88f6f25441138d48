package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
)

// The host refuses more.
const largestInput = 32<<20 + 1

var (
	formats = map[string]string{
		".md":     "markdown",
		".txt":    "text",
		".tsv":    "text",
		".csv":    "csv",
		".json":   "json",
		".jsonl":  "jsonl",
		".ndjson": "jsonl",
		".xlsx":   "xlsx",
	}
	aliases = map[string][]string{
		"app-data":   {"app_data"},
		"schema-org": {"schema_org"},
		"file":       {"download"},
		"url":        {"read"},
		"collect":    {"collect-all"},
	}
)

// call is one run of a subcommand.
type call struct {
	env  *cli.Env
	tool *catalog.Entry
	// output is the file that the data goes to, or "".
	output string
}

func (c *call) takes(name string) bool {
	return slices.ContainsFunc(c.tool.Params(), func(param catalog.Param) bool { return param.Name == name })
}

func command(env *cli.Env, sub cli.ToolCommand) *cobra.Command {
	c := &call{env: env, tool: sub.Tool}
	sub.Run, sub.Without = c.run, append(slices.Clip(sub.Without), "save")
	sub.Renamed = map[string]string{
		"fields":            "field",
		"match_patterns":    "match",
		"urls":              "url",
		"harvest_to_cortex": "remember",
	}
	cmd := env.Command(sub)
	cmd.Aliases = aliases[cmd.Name()]
	if c.takes("format") {
		cmd.Flags().
			StringVarP(&c.output, "output", "o", "", "write all of it to this `FILE`, whose name gives the format")
	}
	for name, help := range map[string]string{"limit": "most rows; default all", "max-scrolls": "most scrolls and clicks"} {
		if flag := cmd.Flags().Lookup(name); flag != nil && sub.Tool != catalog.SearchWeb.Entry {
			flag.Usage = help
		}
	}
	return cmd
}

func (c *call) run(ctx context.Context, args cli.Args) error {
	toStdout, err := c.adjust(args)
	if err != nil {
		return err
	}
	for _, name := range []string{"file", "filename"} {
		if args[name] == "-" {
			folder, err := os.MkdirTemp("", "gw-extract-")
			if err != nil {
				return cli.Usage("%v", err)
			}
			defer os.RemoveAll(folder)
			args[name], err = c.saveStdin(folder)
			if err != nil {
				return cli.Usage("cannot read standard input: %v", err)
			}
		}
	}
	ctx, stop := cli.Interruptible(ctx)
	defer stop()
	reply := c.env.Call(ctx, c.tool, args)
	if path := savedPath(reply.Result); path != nil && *path != "" && (toStdout || c.output != "") {
		return c.deliver(reply.Result, path)
	}
	return c.env.Print(reply)
}

// adjust sets a shell's defaults: all rows, and a format from the file's name. It reports whether a file's bytes are to be printed.
func (c *call) adjust(args cli.Args) (toStdout bool, err error) {
	if cli.IsStdout(c.output) {
		c.output = ""
	} else if c.output != "" {
		if info, err := os.Stat(filepath.Dir(c.output)); err != nil || !info.IsDir() {
			return false, cli.Usage("cannot write %s: there is no such folder", c.output).Try("make the folder first")
		}
		if format := formats[strings.ToLower(filepath.Ext(c.output))]; args["format"] == nil && format != "" {
			args["format"] = format
		}
		if c.takes("save") {
			args["save"] = true
		}
	}
	isDocument := c.tool == catalog.ReadDownload.Entry &&
		slices.Contains([]any{nil, "markdown", "text"}, args["format"])
	for _, name := range []string{"limit", "max", "budget"} {
		// A document is read a page at a time, as a view is.
		if c.takes(name) && args[name] == nil && !isDocument {
			args[name] = 0
		}
	}
	toStdout = c.output == "" && !c.env.JSON &&
		(args["format"] == "xlsx" || c.tool == catalog.DeepCrawl.Entry && args["format"] != nil)
	if toStdout && args["format"] == "xlsx" && cli.OnTerminal(os.Stdout) {
		return false, cli.Usage("a workbook cannot be shown on a terminal").Try("add -o FILE.xlsx")
	}
	return toStdout, nil
}

func (c *call) saveStdin(folder string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(c.env.Stdin, largestInput))
	path := filepath.Join(folder, "standard input")
	return path, cmp.Or(err, os.WriteFile(path, data, 0o600))
}

func savedPath(result catalog.Result) *string {
	switch result := result.(type) {
	case *catalog.Crawled:
		return &result.FilePath
	case interface{ Data() *catalog.Written }:
		return &result.Data().FilePath
	}
	return nil
}

// deliver moves the host's file to where it is wanted, and prints the rest of the reply.
func (c *call) deliver(result catalog.Result, path *string) error {
	kept := *path
	status := result.Outcome()
	if failure := c.env.Move(kept, c.output); failure != nil {
		return failure
	} else if c.output == "" {
		result = status
	}
	*path = c.output
	if status.Error != nil {
		status.Error.Message = strings.ReplaceAll(status.Error.Message, kept, cmp.Or(c.output, "the output"))
	}
	return c.env.PrintResult(result)
}

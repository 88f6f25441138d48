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

// maxStdinBytes is one more than the host reads, so that it refuses longer input instead of reading a part of it.
const maxStdinBytes = 32<<20 + 1

var (
	// formatByExtension chooses the format for -o FILE.
	formatByExtension = map[string]string{
		".md":     "markdown",
		".txt":    "text",
		".tsv":    "text",
		".csv":    "csv",
		".json":   "json",
		".jsonl":  "jsonl",
		".ndjson": "jsonl",
		".xlsx":   "xlsx",
	}
	// aliases are other names under which a subcommand can be called.
	aliases = map[string][]string{
		"app-data":   {"app_data"},
		"schema-org": {"schema_org"},
		"file":       {"download"},
		"url":        {"read"},
		"collect":    {"collect-all"},
	}
	// flagNames are the flags that are not named after their arguments.
	flagNames = map[string]string{
		"fields":            "field",
		"match_patterns":    "match",
		"urls":              "url",
		"harvest_to_cortex": "remember",
	}
	// unlimitedHelp replaces the help of flags whose default is no limit in a shell, unlike in the tool.
	unlimitedHelp = map[string]string{
		"limit":       "the maximum number of rows; default all",
		"max-scrolls": "the maximum number of scrolls and clicks",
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

// command builds a subcommand, with -o if its tool has a format.
func command(env *cli.Env, sub cli.ToolCommand) *cobra.Command {
	c := &call{env: env, tool: sub.Tool}
	sub.Run = c.run
	sub.Without = append(slices.Clip(sub.Without), "save")
	sub.Renamed = flagNames
	cmd := env.Command(sub)
	cmd.Aliases = aliases[cmd.Name()]
	if c.takes("format") {
		const help = "write the whole result to this `FILE`, whose extension chooses the format"
		cmd.Flags().StringVarP(&c.output, "output", "o", "", help)
	}
	for name, help := range unlimitedHelp {
		if flag := cmd.Flags().Lookup(name); flag != nil && sub.Tool != catalog.SearchWeb.Entry {
			flag.Usage = help
		}
	}
	return cmd
}

func (c *call) run(ctx context.Context, args cli.Args) error {
	if err := c.applyOutputFlag(args); err != nil {
		return err
	}
	c.removeLimits(args)
	printsFile := c.printsFile(args)
	if printsFile && args["format"] == "xlsx" && cli.OnTerminal(os.Stdout) {
		return cli.Usage("a workbook cannot be shown on a terminal").Try("add -o FILE.xlsx")
	}
	// The host reads files, so standard input is saved to one.
	for _, name := range []string{"file", "filename"} {
		if args[name] != "-" {
			continue
		}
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
	ctx, stop := cli.Interruptible(ctx)
	defer stop()
	reply := c.env.Call(ctx, c.tool, args)
	path := savedPath(reply.Result)
	hostWroteFile := path != nil && *path != ""
	if hostWroteFile && (printsFile || c.output != "") {
		return c.deliver(reply.Result, path)
	}
	return c.env.Print(reply)
}

// applyOutputFlag asks the host to save the result if -o names a file, in the format of that file's extension.
func (c *call) applyOutputFlag(args cli.Args) error {
	if cli.IsStdout(c.output) {
		c.output = ""
	}
	if c.output == "" {
		return nil
	}
	if info, err := os.Stat(filepath.Dir(c.output)); err != nil || !info.IsDir() {
		return cli.Usage("cannot write %s: there is no such folder", c.output).Try("make the folder first")
	}
	format := formatByExtension[strings.ToLower(filepath.Ext(c.output))]
	if args["format"] == nil && format != "" {
		args["format"] = format
	}
	if c.takes("save") {
		args["save"] = true
	}
	return nil
}

// removeLimits asks for all rows unless a flag says otherwise, because a pipeline must not silently get only some.
// A document's text is still read in parts, as a view is.
func (c *call) removeLimits(args cli.Args) {
	isText := args["format"] == nil || args["format"] == "markdown" || args["format"] == "text"
	if c.tool == catalog.ReadDownload.Entry && isText {
		return
	}
	for _, name := range []string{"limit", "max", "budget"} {
		if c.takes(name) && args[name] == nil {
			args[name] = 0
		}
	}
}

// printsFile reports whether the host will write a file that belongs on standard output: a workbook or a crawl's text.
func (c *call) printsFile(args cli.Args) bool {
	isCrawlText := c.tool == catalog.DeepCrawl.Entry && args["format"] != nil
	return c.output == "" && !c.env.JSON && (args["format"] == "xlsx" || isCrawlText)
}

func (c *call) saveStdin(folder string) (string, error) {
	data, err := io.ReadAll(io.LimitReader(c.env.Stdin, maxStdinBytes))
	if err != nil {
		return "", err
	}
	// Errors call the file by this name.
	path := filepath.Join(folder, "standard input")
	return path, os.WriteFile(path, data, 0o600)
}

// savedPath returns a pointer to the result's field for the file that the host has written, or nil if it has none.
func savedPath(result catalog.Result) *string {
	switch result := result.(type) {
	case *catalog.Crawled:
		return &result.FilePath
	case interface{ Data() *catalog.Formatted }:
		return &result.Data().FilePath
	}
	return nil
}

// deliver moves the host's file to the output, and prints the rest of the reply with the new path in it.
func (c *call) deliver(result catalog.Result, path *string) error {
	hostPath := *path
	if failure := c.env.Move(hostPath, c.output); failure != nil {
		return failure
	}
	*path = c.output
	status := result.Outcome()
	if status.Error != nil {
		status.Error.Message = strings.ReplaceAll(status.Error.Message, hostPath, cmp.Or(c.output, "the output"))
	}
	if c.output == "" {
		return c.env.PrintResult(status)
	}
	return c.env.PrintResult(result)
}

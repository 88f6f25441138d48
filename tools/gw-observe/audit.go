package main

import (
	"gateway/libs/catalog"
	"gateway/libs/cli"
)

var audit = cli.ToolCommand{
	Tool:  catalog.Audit.Entry,
	Use:   "audit",
	Short: "List the page's accessibility and layout faults, each with the elements that cause it",
	Example: "gw-observe audit\n" +
		"gw-observe audit --only layout\n" +
		"gw-observe audit --fail-on serious --skip color-contrast",
}

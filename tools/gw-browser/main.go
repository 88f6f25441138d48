// Command gw-browser opens pages and manages tabs, the host and the browser.
package main

import (
	"slices"

	"github.com/spf13/cobra"

	"gateway/libs/cli"
)

func main() { cli.Main(newRoot) }

func newRoot(env *cli.Env) *cobra.Command {
	root := &cobra.Command{
		Use:     "gw-browser",
		Short:   "Open pages and manage tabs in Gateway's browser",
		Example: "  gw-browser open example.com\n  gw-browser tabs\n  gw-browser stop",
	}
	navigation := []*cobra.Command{
		open(env),
		history(env, "back", "Go back"),
		history(env, "forward", "Go forward"),
		history(env, "reload", "Reload the page"),
		stopScript(env),
		tabs(env),
		switchTab(env),
		env.OnTab(closeTab(env)),
		env.OnTab(evaluate(env)),
		env.OnTab(call(env)),
	}
	environment := []*cobra.Command{emulate(env), route(env), downloads(env), clearCapture(env)}
	siteData := []*cobra.Command{cookies(env), storage(env), clipboard(env), contexts(env), scripts(env)}
	security := []*cobra.Command{secrets(env), confirm(env)}
	host := []*cobra.Command{status(env), doctor(env), stop(env), installBrowser(env), update(env)}
	all := slices.Concat(navigation, environment, siteData, security, host, handoffCommands(env), attachCommands(env))
	return cli.Group(root, all...)
}

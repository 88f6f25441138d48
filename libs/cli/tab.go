package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
)

// OnTab adds the flag --tab to a command that calls a page tool. Call passes its value on as tab_id.
func (e *Env) OnTab(cmd *cobra.Command) *cobra.Command {
	const help = "use this `TAB`, such as tab_2, without making it the active one; a mark or cursor implies its tab"
	cmd.Flags().Func("tab", help, func(id string) error {
		if id == "" {
			// An unset shell variable must not send the call to the active tab.
			return Usage("it is empty")
		}
		e.tabID = id
		return nil
	})
	return cmd
}

// withTab adds the value of --tab to a call's arguments.
func (e *Env) withTab(args any) (any, error) {
	if e.tabID == "" {
		return args, nil
	}
	raw, isJSON := args.(json.RawMessage)
	if !isJSON {
		var err error
		raw, err = json.Marshal(args)
		if err != nil {
			return nil, err
		}
	}
	raw, err := catalog.WithTab(raw, e.tabID)
	return raw, err
}

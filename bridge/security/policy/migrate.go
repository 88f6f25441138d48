package policy

// removedTools maps the names that a config.toml of format version 1 may list under confirm.tools, but that are no
// longer tools, to the tools that do their work.
var removedTools = map[string]string{
	"clear_history":             "browsing_history_clear",
	"clear_network_traffic":     "clear_capture",
	"clear_stream_messages":     "clear_capture",
	"click_element":             "act",
	"click_mark":                "act",
	"focus_window":              "set_window_visibility",
	"get_api_payload":           "query_json_data",
	"get_history":               "browsing_history",
	"get_page_info":             "bridge_health",
	"get_page_markdown":         "observe",
	"get_stream_messages":       "query_json_data",
	"go_to_url":                 "navigate_to",
	"harvest_markdown":          "observe",
	"list_marks":                "observe",
	"list_sessions":             "context_list",
	"recall_script":             "list_scripts",
	"restore_session":           "context_open",
	"save_session":              "context_save",
	"send_desktop_notification": "send_notification",
	"take_annotated_screenshot": "take_screenshot",
	"take_economy_screenshot":   "take_screenshot",
	"type_mark":                 "act",
	"type_text":                 "act",
}

// migrateToolName returns the current name of a tool that config.toml names. Without it, an upgrade would make the
// file unreadable, or drop a confirmation that the person has asked for.
func migrateToolName(name string) string {
	if replacement, wasRemoved := removedTools[name]; wasRemoved {
		return replacement
	}
	return name
}

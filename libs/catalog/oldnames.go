package catalog

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strings"

	"gateway/libs/textfmt"
)

// rename keeps one of Hyperbolic Gateway's old names callable.
func rename[Old, New, R any](name string, successor Tool[New, R], convert func(Old) New) {
	entry := *successor.Entry
	entry.Name, entry.Successor, entry.args = name, successor.Entry, reflect.TypeFor[Old]()
	entry.Translate = func(raw []byte) ([]byte, error) {
		tabID, raw, err := entry.SplitTab(raw)
		if err != nil {
			return nil, err
		}
		args, err := Tool[Old, R]{&entry}.Decode(raw)
		if err != nil {
			return nil, err
		}
		converted, err := json.Marshal(convert(args))
		if err != nil {
			return nil, err
		}
		return WithTab(converted, tabID)
	}
	entries[name] = &entry
}

func same[A any](args A) A { return args }

type oldClick struct{ Target }

type oldTyping struct {
	Target
	Text       string `json:"text" is:"required" also:"value content input"`
	ClearFirst bool   `json:"clear_first"`
}

type oldListing struct {
	IncludeOffscreen *bool `json:"include_offscreen"`
}

type oldReading struct {
	oldListing
	IncludeMarks *bool `json:"include_marks"`
}

type oldPayload struct {
	RequestID Word `json:"request_id" is:"required" also:"id"`
}

type oldStream struct {
	StreamID Word `json:"stream_id" also:"id"`
}

type oldMessages struct {
	oldStream
	Type      string `json:"type" enum:"websocket sse"`
	Direction string `json:"direction" enum:"sent received"`
	Limit     *int   `json:"limit"`
}

func (old oldMessages) query() QueryArgs {
	var tests []string
	for _, test := range [][2]string{{"type", old.Type}, {"direction", old.Direction}} {
		if test[1] != "" {
			tests = append(tests, test[0]+" == "+textfmt.Quote(test[1]))
		}
	}
	if old.Limit == nil {
		old.Limit = new(50)
	}
	return QueryArgs{
		Source:   "stream_messages",
		SourceID: old.StreamID,
		Filter:   strings.Join(tests, " && "),
		Limit:    old.Limit,
	}
}

func init() {
	rename("go_to_url", NavigateTo, same[NavigateArgs])
	for _, name := range []string{"click_element", "click_mark"} {
		rename(name, Act, func(old oldClick) ActArgs { return ActArgs{Step: Step{Target: old.Target}} })
	}
	for _, name := range []string{"type_text", "type_mark"} {
		rename(name, Act, func(old oldTyping) ActArgs {
			return ActArgs{Step: Step{Action: "type", Target: old.Target, Text: &old.Text, ClearFirst: old.ClearFirst}}
		})
	}
	for _, name := range []string{"get_page_markdown", "harvest_markdown"} {
		// Its include_offscreen was about which controls get marks, and all do.
		rename(name, Observe, func(old oldReading) ObserveArgs {
			if old.IncludeMarks != nil && !*old.IncludeMarks {
				return ObserveArgs{As: "text"}
			}
			return ObserveArgs{}
		})
	}
	offscreen := func(old oldListing) bool { return old.IncludeOffscreen != nil && *old.IncludeOffscreen }
	rename(
		"list_marks",
		Observe,
		func(old oldListing) ObserveArgs { return ObserveArgs{As: "som", IncludeOffscreen: new(offscreen(old))} },
	)
	for name, detail := range map[string]string{"take_annotated_screenshot": "full", "take_economy_screenshot": "economy"} {
		rename(name, TakeScreenshot, func(old oldListing) ScreenshotArgs {
			return ScreenshotArgs{Marks: true, Detail: detail, IncludeOffscreen: offscreen(old)}
		})
	}
	rename("get_page_info", BridgeHealth, same[NoArgs])
	rename("save_session", ContextSave, func(old Named) ContextSaveArgs { return ContextSaveArgs{Name: old.Name} })
	rename("restore_session", ContextOpen, same[Named])
	rename("list_sessions", ContextList, same[NoArgs])
	rename(
		"get_api_payload",
		QueryJSON,
		func(old oldPayload) QueryArgs { return QueryArgs{SourceID: old.RequestID, Limit: new(0)} },
	)
	rename("get_stream_messages", QueryJSON, oldMessages.query)
	rename("clear_network_traffic", ClearCapture, func(NoArgs) ClearArgs { return ClearArgs{Scope: "network"} })
	rename(
		"clear_stream_messages",
		ClearCapture,
		func(old oldStream) ClearArgs { return ClearArgs{Scope: "streams", StreamID: old.StreamID} },
	)
	rename("focus_window", SetWindow, same[WindowArgs])
	rename("send_desktop_notification", Notify, func(old NoticeArgs) NoticeArgs {
		old.Urgency = cmp.Or(old.Urgency, "critical")
		return old
	})
	rename("get_history", BrowsingLog, same[ReadSoFarArgs])
	rename("clear_history", Forget, same[ForgetArgs])
	rename("recall_script", ListScripts, same[ListScriptsArgs])
}

package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	pagedomain "github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/model"
	"gateway/bridge/person/handoff"
	"gateway/bridge/session"
	"gateway/bridge/tab/act"
	"gateway/bridge/tab/screenshot"
	"gateway/libs/catalog"
	"gateway/libs/client"
	"gateway/libs/mcpsetup"
	"gateway/libs/problem"
)

// ForHUD returns what the HUD may call. It is the person's, so no switch or confirmation holds for it, and it leaves nothing on the timeline.
func ForHUD() Table {
	t := Personal()
	tools := All()
	delete(t, catalog.OpenHUD.Name)
	for _, tool := range catalog.All() {
		if tool.HUD {
			t[tool.Name] = tools[tool.Name]
		}
	}
	for _, tool := range []*catalog.Entry{
		catalog.Recall.Entry, catalog.BrowsingLog.Entry, catalog.Forget.Entry, catalog.ListBookmarks.Entry, catalog.DeleteBookmark.Entry,
	} {
		t[tool.Name] = asProfileOwner(t[tool.Name])
	}
	handle(t, catalog.RecordStart, recordStart(false))
	handle(t, catalog.Local[steerArgs]("steer", ""), steer)
	handle(t, catalog.Tool[catalog.NoArgs, catalog.Found](catalog.Local[catalog.NoArgs]("marks", "")), marksOnScreen)
	handle(t, catalog.Tool[settingsArgs, settings](catalog.Local[settingsArgs]("settings", "")), changeSettings)
	return t
}

// ForExtension returns what the side panel may call, which leaves out the settings and the secrets.
func ForExtension() Table {
	t := Table{}
	all := ForHUD()
	for _, name := range []string{catalog.Answer.Name, catalog.Confirm.Name, catalog.Hold.Name, catalog.Share.Name, "marks"} {
		t[name] = all[name]
	}
	handle(
		t,
		catalog.Tool[catalog.ElementArgs, catalog.Element](catalog.Local[catalog.ElementArgs]("inspect", "")),
		reading(inspect),
	)
	handle(
		t,
		catalog.Tool[catalog.NoArgs, catalog.Said](catalog.Local[catalog.NoArgs]("terminal", "")),
		func(_ context.Context, call Call, _ catalog.NoArgs) (*catalog.Said, error) {
			if !call.Policy.Config().Terminal.Enabled {
				return nil, problem.New(
					problem.Forbidden,
					"The terminal is off. Switch it on in the HUD's settings, or with enabled = true under [terminal] in config.toml.",
				)
			}
			return &catalog.Said{Message: call.Extension.Ticket()}, nil
		},
	)
	return t
}

const highlightTime = 1500 * time.Millisecond

// inspect also shows the person where the element is.
func inspect(ctx context.Context, call Call, tab *session.Tab, args catalog.ElementArgs) (*catalog.Element, error) {
	element, err := getElement(ctx, call, tab, args)
	if err == nil {
		box := element.Box
		tab.Session.Start("DOM.enable", struct{}{})
		tab.Session.Start("Overlay.enable", struct{}{})
		tab.Session.Start("Overlay.highlightRect", map[string]any{
			"x": int(
				box.X,
			),
			"y":      int(box.Y),
			"width":  int(box.Width),
			"height": int(box.Height),
			"color":  map[string]float64{"r": 10, "g": 117, "b": 104, "a": 0.4},
		})
		time.AfterFunc(highlightTime, func() { tab.Session.Start("Overlay.disable", struct{}{}) })
	}
	return element, err
}

type steerArgs struct {
	Action string `json:"action" is:"required" enum:"open new back forward reload close switch accept dismiss"`
	Text   string `json:"text"`
}

// steer does what a browser's own buttons do. Unlike a tool, it waits for nothing and leaves consent banners alone.
func steer(ctx context.Context, call Call, args steerArgs) (_ *catalog.Status, err error) {
	url, tab := "", call.Tab
	if args.Action == "open" {
		url, err = call.address(args.Text)
		if err != nil {
			return nil, err
		}
	}
	call.Desk.Hold(ctx, call.Session, catalog.TakenOver)
	if err := call.Restorer.Resume(ctx, call.Session); err != nil {
		return nil, err
	}
	if args.Action == "new" {
		tab, err = call.Session.OpenTab(ctx)
	} else if tab == nil {
		tab, err = call.Session.EnsureActiveTab(ctx)
	}
	if err != nil {
		return nil, err
	}
	switch args.Action {
	case "open":
		tab.StopScripts(ctx)
		tab.ForgetCrash()
		cdp.Post(tab.Session, pagedomain.Navigate, pagedomain.NavigateParams{URL: url})
	case "back", "forward", "reload":
		tab.StopScripts(ctx)
		tab.ForgetCrash()
		err = act.StartTraversal(ctx, tab.Tab, args.Action)
	case "close":
		err = call.Session.CloseTab(ctx, tab)
	case "switch":
		err = call.Session.SwitchTo(ctx, tab)
	case "accept", "dismiss":
		_, err = cdp.Call(
			ctx,
			tab.Session,
			pagedomain.HandleJavaScriptDialog,
			pagedomain.HandleJavaScriptDialogParams{Accept: args.Action == "accept", PromptText: args.Text},
		)
	}
	return &catalog.Status{}, err
}

func marksOnScreen(ctx context.Context, call Call, _ catalog.NoArgs) (*catalog.Found, error) {
	tab := cmp.Or(call.Tab, call.Session.ActiveTab())
	if tab == nil {
		return &catalog.Found{}, nil
	}
	release, free := tab.TryEnqueue()
	if !free {
		return nil, problem.New(problem.PageBusy, "the agent is working on this tab")
	}
	defer release()
	ctx, cancel := tab.Responsive(ctx)
	defer cancel()
	ctx, cancel = context.WithTimeout(ctx, time.Second)
	defer cancel()
	marks, err := screenshot.MarksOnScreen(ctx, tab.Reader)
	return &catalog.Found{Marks: marks}, err
}

type settingsArgs struct {
	Change catalog.Object `json:"change,omitempty"`
	// Shown has the values that the page showed for the changed keys.
	Shown catalog.Object `json:"shown,omitempty"`
}

type settings struct {
	catalog.Status
	Path    string           `json:"path"`
	Values  map[string]any   `json:"values"`
	Model   string           `json:"model"`
	Clients []mcpsetup.Setup `json:"clients"`
}

func changeSettings(ctx context.Context, call Call, args settingsArgs) (*settings, error) {
	if len(args.Change) > 0 {
		var values, shown map[string]any
		err := json.Unmarshal(args.Change, &values)
		if err == nil && len(args.Shown) > 0 {
			err = json.Unmarshal(args.Shown, &shown)
		}
		if err == nil {
			err = cmp.Or(call.Policy.Change(values, shown), call.Enforcer.RefreshPolicy(ctx))
		}
		if err != nil {
			return nil, err
		}
		call.Desk.Timeline.Add(
			handoff.Decision,
			call.Session,
			"changed settings",
			strings.Join(slices.Sorted(maps.Keys(values)), ", "),
		)
	}
	installed, _ := model.FolderOf(call.Home).Installed() // With none, its name is "".
	program, _ := client.Program("gw-mcp")                // As above.
	launch := mcpsetup.LaunchOf(cmp.Or(program, "gw-mcp"))
	if profile := os.Getenv("GW_PROFILE"); profile != "" {
		launch.Args = append(launch.Args, "--profile", profile)
	}
	result := &settings{Model: installed.Name, Clients: mcpsetup.All(launch)}
	var err error
	result.Path, result.Values, err = call.Policy.Settings()
	return result, err
}

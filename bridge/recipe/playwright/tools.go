package playwright

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"gateway/bridge/recipe"
	"gateway/libs/catalog"
)

// translate translates a step that calls a tool. It writes nothing yet.
func (e *exporter) translate(step *recipe.Step) (*call, error) {
	switch step.Tool {
	case catalog.Act.Entry:
		return e.translateAction(step)
	case catalog.PressKey.Entry, catalog.ScrollPage.Entry, catalog.HandleDialog.Entry:
		return e.translateAsAction(step)
	case catalog.WaitFor.Entry, catalog.Expect.Entry:
		return e.translateConditions(step)
	case catalog.Extract.Entry, catalog.CollectAll.Entry:
		return e.translateRows(step)
	case catalog.GetElement.Entry:
		return e.translateElement(step)
	case catalog.ReadDownload.Entry:
		_, err := decode(e, catalog.ReadDownload, step, "")
		return e.reading(step, "await readDownload("+e.downloads()+".at(-1))"), err
	case catalog.EvaluateJavaScript.Entry:
		args, err := decode(e, catalog.EvaluateJavaScript, step, "script timeout_ms")
		return e.reading(step, "await runScript(page, "+quote(args.Script)+")"), err
	}
	lines, err := e.statements(step)
	if err == nil && step.As != "" {
		err = errOutputIsReply
	}
	c := &call{step: step, write: func() {
		for _, line := range lines {
			e.writeLine("%s;", line)
		}
	}}
	if err == nil && step.Tool == catalog.SwitchTab.Entry {
		args, _ := decode(e, catalog.SwitchTab, step, "tab_id") // statements has checked it.
		number, _ := e.tabNumber(args.TabID)
		c.isPresent = fmt.Sprintf("tabs[%s]?.isClosed() === false", e.texts.index(number))
	}
	return c, err
}

// translateAsAction translates a tool that does the same as one action of the act tool.
func (e *exporter) translateAsAction(step *recipe.Step) (*call, error) {
	var action catalog.Step
	var err error
	switch step.Tool {
	case catalog.PressKey.Entry:
		args, failure := decode(e, catalog.PressKey, step, "key")
		action, err = catalog.Step{Action: "press", Text: &args.Key}, failure
	case catalog.ScrollPage.Entry:
		args, failure := decode(e, catalog.ScrollPage, step, "direction amount")
		action, err = catalog.Step{Action: "scroll", Direction: args.Direction, Amount: args.Amount}, failure
	default:
		args, failure := decode(e, catalog.HandleDialog, step, "accept text")
		action, err = catalog.Step{Action: "dialog", Accept: &args.Accept, Text: args.Text}, failure
	}
	if err != nil {
		return nil, err
	}
	return e.actionCall(step, action)
}

// statements returns the statements for a tool that has no target and reads nothing.
func (e *exporter) statements(step *recipe.Step) (lines []string, err error) {
	switch step.Tool {
	case catalog.NavigateTo.Entry:
		args, err := decode(e, catalog.NavigateTo, step, "url")
		return []string{"await open(page, " + e.url(args.URL) + ")"}, err
	case catalog.NavigateHistory.Entry:
		args, err := decode(e, catalog.NavigateHistory, step, "direction")
		methods := map[string]string{"back": "goBack", "forward": "goForward", "reload": "reload"}
		if err == nil && methods[args.Direction] == "" {
			return nil, errNoEquivalent
		}
		return []string{"await page." + methods[args.Direction] + "()"}, err
	case catalog.NewTab.Entry:
		args, err := decode(e, catalog.NewTab, step, "url")
		lines = []string{"page = await page.context().newPage()"}
		if args.URL != "" {
			lines = append(lines, "await open(page, "+e.url(args.URL)+")")
		}
		return lines, err
	case catalog.SwitchTab.Entry:
		args, err := decode(e, catalog.SwitchTab, step, "tab_id")
		number, failure := e.tabNumber(args.TabID)
		line := fmt.Sprintf("page = await switchTo(%s, %s)", e.tabs(), e.texts.integer(number))
		return []string{line}, cmp.Or(err, failure)
	case catalog.CloseTab.Entry:
		args, err := decode(e, catalog.CloseTab, step, "tab_id")
		if args.TabID == "" {
			return []string{fmt.Sprintf("page = await closeTab(%s, page)", e.tabs())}, err
		}
		number, failure := e.tabNumber(args.TabID)
		line := fmt.Sprintf("page = await closeTab(%s, page, %s)", e.tabs(), e.texts.integer(number))
		return []string{line}, cmp.Or(err, failure)
	case catalog.FillForm.Entry:
		return e.fillForm(step)
	case catalog.Emulate.Entry:
		return e.emulate(step)
	case catalog.TakeScreenshot.Entry:
		args, err := decode(e, catalog.TakeScreenshot, step, "full_page selector max_width quality")
		picture := fmt.Sprintf("page.screenshot({ fullPage: %t })", args.FullPage)
		if args.Selector != "" {
			picture = "page.locator(" + quote(args.Selector) + ").screenshot()"
		}
		if step.Locator() != nil {
			err = errors.New("its key at cannot be translated")
		}
		const format = `await test.info().attach("screenshot", { body: await %s, contentType: "image/png" })`
		return []string{fmt.Sprintf(format, picture)}, err
	}
	return nil, errNoEquivalent
}

func (e *exporter) tabNumber(id catalog.Word) (int, error) {
	number, err := strconv.Atoi(strings.TrimPrefix(string(id), "tab_"))
	if err != nil {
		return 0, errors.New("its tab has no number")
	}
	return number, nil
}

func (e *exporter) fillForm(step *recipe.Step) (lines []string, err error) {
	args, err := decode(e, catalog.FillForm, step, "fields submit_selector")
	for _, field := range args.Fields {
		lines = append(
			lines,
			fmt.Sprintf("await fill(page.locator(%s), %s)", quote(field.Selector), e.texts.string(field.Value)),
		)
	}
	if args.SubmitSelector != "" {
		lines = append(lines, "await page.locator("+quote(args.SubmitSelector)+").click()")
	}
	return lines, err
}

func (e *exporter) emulate(step *recipe.Step) (lines []string, err error) {
	const translated = "width height device color_scheme locale timezone latitude longitude offline pace " +
		"reduced_motion forced_colors"
	args, err := decode(e, catalog.Emulate, step, translated)
	if err != nil {
		return nil, err
	}
	if err := e.emulateFromStart(step, args); err != nil {
		return nil, err
	}
	add := func(format string, values ...any) { lines = append(lines, fmt.Sprintf(format, values...)) }
	if args.Width != 0 {
		add("await page.setViewportSize({ width: %d, height: %d })", args.Width, args.Height)
	}
	if args.ColorScheme != "" {
		add("await page.emulateMedia({ colorScheme: %s })", quote(args.ColorScheme))
	}
	if args.ReducedMotion != nil {
		preference := "no-preference"
		if *args.ReducedMotion {
			preference = "reduce"
		}
		add("await page.emulateMedia({ reducedMotion: %s })", quote(preference))
	}
	if args.ForcedColors != nil {
		mode := "none"
		if *args.ForcedColors {
			mode = "active"
		}
		add("await page.emulateMedia({ forcedColors: %s })", quote(mode))
	}
	if args.Latitude != nil {
		add(`await page.context().grantPermissions(["geolocation"])`)
		add("await page.context().setGeolocation({ latitude: %v, longitude: %v })", *args.Latitude, *args.Longitude)
	}
	if args.Offline != nil {
		add("await page.context().setOffline(%t)", *args.Offline)
	}
	return lines, nil
}

// emulateFromStart adds the settings that Playwright takes only for a whole test.
func (e *exporter) emulateFromStart(step *recipe.Step, args catalog.EmulateArgs) error {
	settings := args.Device + args.Locale + args.Timezone
	if settings != "" && (step != e.recipe.Steps[0] || e.texts.hasMarker(settings)) {
		return errors.New("a device, locale or timezone can only be set by the first step, without variables")
	}
	if args.Device != "" {
		e.options = append(e.options, "...deviceNamed(devices, "+quote(args.Device)+")")
	}
	if args.Locale != "" {
		e.options = append(e.options, "locale: "+quote(args.Locale))
	}
	if args.Timezone != "" {
		e.options = append(e.options, "timezoneId: "+quote(args.Timezone))
	}
	return nil
}

package style

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/runtime"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/script"
	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// facts is the result of script.StyleFacts.
type facts struct {
	// Chain has the element and then its ancestors.
	Chain []level `json:"chain"`
	// Longhands has an empty list for a name that is no property.
	Longhands map[string][]string `json:"longhands"`
	Values    map[string]string   `json:"values"`
	// Known are the browser's longhands.
	Known []string `json:"known"`
	// ViteClient is the URL of the script of Vite's development server, and Resources are what such a page has loaded.
	ViteClient string   `json:"viteClient"`
	Resources  []string `json:"resources"`

	ancestors []runtime.RemoteObjectID
}

func readFacts(
	ctx context.Context,
	session *cdp.Session,
	element runtime.RemoteObjectID,
	names []string,
) (*facts, error) {
	called, err := cdp.Call(ctx, session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		FunctionDeclaration: script.StyleFacts,
		ObjectID:            element,
		Arguments:           page.Arguments(names),
	})
	if err != nil {
		return nil, err
	}
	if called.ExceptionDetails != nil {
		return nil, errors.New("the styles cannot be read: " + page.ExceptionText(called.ExceptionDetails))
	}
	list, err := cdp.Call(ctx, session, runtime.GetProperties,
		runtime.GetPropertiesParams{ObjectID: called.Result.ObjectID, OwnProperties: new(true)})
	if err != nil {
		return nil, err
	}
	var known facts
	var encoded string
	for _, item := range list.Result {
		if item.Name == "0" {
			err = json.Unmarshal(item.Value.Value, &encoded)
		} else if item.Value != nil && item.Value.ObjectID != "" {
			known.ancestors = append(known.ancestors, item.Value.ObjectID)
		}
	}
	return &known, cmp.Or(err, json.Unmarshal([]byte(encoded), &known))
}

// checkNames refuses a name that is no CSS property.
func (f *facts) checkNames(names []string) error {
	for _, name := range names {
		if name == "all" {
			return problem.New(problem.BadRequest, `"all" has no value of its own`).
				Try("name no property to get the main ones, and the names of the others that are set")
		}
		if len(f.Longhands[name]) > 0 {
			continue
		}
		hint := "write a name such as width, margin-top or --brand"
		valid := slices.Concat(mainProperties, []string{"background", "border", "font"}, f.Known)
		if at := slices.IndexFunc(valid, func(other string) bool { return spelling.IsTypo(name, other) }); at >= 0 {
			hint = fmt.Sprintf("did you mean %s?", valid[at])
		}
		return problem.New(problem.BadRequest, "unknown CSS property %.80q", name).Try("%s", hint)
	}
	return nil
}

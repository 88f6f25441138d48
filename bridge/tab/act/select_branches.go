package act

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"time"

	"gateway/bridge/tab/page"
	"gateway/libs/problem"
)

// This file finds an option that is hidden in a branch: a collapsed row of a tree, a submenu, or the next column of a
// cascading list.

const (
	// branchSearchTimeout limits the search through the branches for an option whose path is not given.
	branchSearchTimeout = 7 * time.Second
	// submenuDelay is how long the pointer rests on an option before the option is clicked.
	submenuDelay = 400 * time.Millisecond
	// atTop stands in for the ref of a branch when all visible options are meant.
	atTop = 0
)

// pathSeparator divides the labels in a path such as "Europe > Norway > Bergen".
var pathSeparator = regexp.MustCompile(`\s+[>/›»]\s+`)

// branch is an option that has options below it.
type branch struct {
	Ref   int    `json:"ref"`
	Label string `json:"label"`
}

// followPath opens each branch of a path, and looks for the path's last label below them.
func (d *dropdown) followPath(ctx context.Context, path []string) (optionSearch, error) {
	parent := atTop
	for _, label := range path[:len(path)-1] {
		search, err := d.searchBelow(ctx, parent, label)
		if err != nil || !search.found() {
			return optionSearch{}, err
		}
		parent = search.Ref
		if isOpen, err := d.openBranch(ctx, parent); err != nil || !isOpen {
			return optionSearch{}, err
		}
	}
	last := path[len(path)-1]
	search, err := d.searchBelow(ctx, parent, last)
	if search.found() {
		d.label = last
	}
	return search, err
}

// branchOpening says how a branch can be opened. Its fields are documented in script/act/branches.ts.
type branchOpening struct {
	IsOpen   bool `json:"isOpen"`
	ByHover  bool `json:"byHover"`
	Declares bool `json:"declares"`
	Click    int  `json:"click"`
	Arrow    int  `json:"arrow"`
}

// openBranch brings the options below an option into view, and reports whether there are any.
func (d *dropdown) openBranch(ctx context.Context, option int) (bool, error) {
	way, err := page.Call[branchOpening](ctx, d.box.Doc, "howToOpen", option)
	if err != nil {
		return false, err
	}
	// Opening a branch is not yet the choice.
	defer func() { d.step.sent = false }()
	if way.ByHover && !way.IsOpen {
		if err := d.hoverOver(ctx, option); err != nil {
			return false, err
		}
		d.settleBetweenInputs(ctx)
		// A column that does not follow the pointer still shows another option's branch.
		if way.Declares {
			way.IsOpen, err = d.awaitBranch(ctx, option, submenuDelay)
		}
	}
	switch {
	case err != nil || way.IsOpen:
	case way.Click != 0:
		err = d.clickRef(ctx, way.Click)
	case way.Arrow != 0:
		err = d.pressOnRef(ctx, way.Arrow, "ArrowRight")
	case !way.ByHover:
		return false, nil
	}
	if err != nil {
		return false, err
	}
	return d.awaitBranch(ctx, option, listTimeout)
}

// awaitBranch waits for options to show below an option, and reports whether they have.
func (d *dropdown) awaitBranch(ctx context.Context, option int, timeout time.Duration) (bool, error) {
	deadline := time.Now().Add(timeout)
	for {
		isOpen, err := page.Read[bool](ctx, d.box.Doc, "showsBranch", d.box.ID, option)
		if err != nil || isOpen || time.Now().After(deadline) {
			return isOpen, err
		}
		if err := page.Sleep(ctx, retryDelay); err != nil {
			return false, err
		}
	}
}

func (d *dropdown) hoverOver(ctx context.Context, ref int) error {
	option, err := inspect(ctx, page.Ref{Doc: d.box.Doc, ID: ref})
	if err != nil {
		return err
	}
	move := hover{onTarget{d.run, d.step, option}}
	if err := move.aim(ctx); err != nil {
		return err
	}
	return d.sendUntilLanded(ctx, d.step, option, toPoint, move.move)
}

func (d *dropdown) pressOnRef(ctx context.Context, ref int, key string) error {
	defer d.settleBetweenInputs(ctx)
	return d.sendTo(ctx, d.box.Doc, func(ctx context.Context) error {
		if err := d.box.Doc.Do(ctx, "focus", ref); err != nil {
			return err
		}
		return d.pressKey(ctx, key)
	})
}

// branchSearch is the state of a search through all branches.
type branchSearch struct {
	deadline time.Time
	// paths has the path of each option with the wanted label.
	paths [][]string
	// isIncomplete is set if some branch was not searched.
	isIncomplete bool
}

// searchBranches looks for the option in every closed branch. It does not stop at the first match, because another
// branch may have an option of the same name.
func (d *dropdown) searchBranches(ctx context.Context) (optionSearch, error) {
	state := &branchSearch{deadline: time.Now().Add(branchSearchTimeout)}
	if err := d.searchEachBranch(ctx, state, atTop, nil); err != nil {
		return optionSearch{}, err
	}
	var written []string
	for _, path := range state.paths {
		written = append(written, strings.Join(path, " > "))
	}
	switch {
	case len(written) > 1:
		refusal := problem.New(problem.Ambiguous, "%s has %d options %q", d.box, len(written), d.label)
		return optionSearch{}, d.giveUp(ctx, refusal.Try("choose one of %s", quotedList(written)))
	case state.isIncomplete:
		example := append(written, "Branch > "+d.label)[0]
		const format = "%s has branches that could not all be searched for %q"
		refusal := problem.New(problem.NoOption, format, d.box, d.label)
		return optionSearch{}, d.giveUp(ctx, refusal.Try("give the option's path, such as %s", quoted(example)))
	case len(written) == 0:
		return optionSearch{}, nil
	}
	return d.followPath(ctx, state.paths[0])
}

// searchEachBranch opens and searches the closed branches below an option, which is at the end of path.
func (d *dropdown) searchEachBranch(ctx context.Context, state *branchSearch, parent int, path []string) error {
	branches, err := page.Read[[]branch](ctx, d.box.Doc, "closedBranches", d.box.ID, parent)
	if err != nil {
		return err
	}
	// From the bottom up, so that an opened branch pushes no unopened one out of a list that draws only a screenful.
	for _, each := range slices.Backward(branches) {
		if time.Now().After(state.deadline) {
			state.isIncomplete = true
			return nil
		}
		isOpen, err := d.openBranch(ctx, each.Ref)
		if err != nil {
			return err
		}
		if !isOpen {
			// Its options may be too slow to load.
			state.isIncomplete = true
			continue
		}
		search, err := d.searchBelow(ctx, each.Ref, d.label)
		if err != nil {
			return err
		}
		branchPath := append(slices.Clip(path), each.Label)
		if search.found() {
			state.paths = append(state.paths, append(slices.Clip(branchPath), d.label))
		}
		if err := d.searchEachBranch(ctx, state, each.Ref, branchPath); err != nil {
			return err
		}
	}
	return nil
}

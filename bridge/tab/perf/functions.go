package perf

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"gateway/bridge/tab/source"
	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

const (
	// A task lists at most maxFunctions functions. After the first, each must have taken minShare of its time.
	maxFunctions  = 3
	minShare      = 0.1
	maxNameLength = 60
	anonymous     = "(anonymous)"
)

// Sources finds the source of a position in a script. A source.Resolver is one.
type Sources interface {
	Served(source.Position) catalog.SourceLocation
	InScript(context.Context, source.Position) catalog.SourceLocation
}

// functionFinder finds out which of the app's functions have taken a task's time.
type functionFinder struct {
	sources Sources
	located map[function]catalog.SourceLocation
}

// slowest returns the functions that have taken most of a task's time.
func (f *functionFinder) slowest(ctx context.Context, t longTask) []catalog.SlowFunction {
	type share struct {
		function function
		time     float64
		// callers splits the time by the nearest function of the app in another file. The zero function stands for none.
		callers map[function]float64
	}
	var shares []*share
	byKey := map[function]*share{}
	for _, s := range t.samples {
		blamedNode := f.blame(ctx, s.node)
		blamed := blamedNode.Function
		key := blamed
		if location := f.locate(ctx, blamed); location.InLibrary {
			key = function{URL: location.File}
		}
		if byKey[key] == nil {
			byKey[key] = &share{function: blamed, callers: map[function]float64{}}
			shares = append(shares, byKey[key])
		}
		byKey[key].time += s.duration
		byKey[key].callers[f.callerInOtherFile(ctx, blamedNode)] += s.duration
	}
	slices.SortStableFunc(shares, func(a, b *share) int { return cmp.Compare(b.time, a.time) })

	var slowest []catalog.SlowFunction
	for i, s := range shares[:min(len(shares), maxFunctions)] {
		if milliseconds(s.time) == 0 || (i > 0 && s.time < minShare*t.pageTime) {
			break
		}
		slow := catalog.SlowFunction{Ms: milliseconds(s.time), Source: f.locate(ctx, s.function)}
		if slow.Source.InLibrary {
			slow.Source = catalog.SourceLocation{File: slow.Source.File, InLibrary: true}
		} else {
			slow.Name = textfmt.Truncate(f.nameOf(ctx, s.function), maxNameLength)
		}
		for caller, time := range s.callers {
			if caller.isScript() && time > s.time/2 {
				slow.Caller = new(f.locate(ctx, caller))
			}
		}
		slowest = append(slowest, slow)
	}
	return slowest
}

// blame returns the innermost call of the app in a stack that has a script. If there is none, it returns the innermost
// call of any script.
func (f *functionFinder) blame(ctx context.Context, leaf *node) *node {
	var innermost *node
	for n := leaf; n != nil; n = n.caller {
		if f.isInApp(ctx, n.Function) {
			return n
		}
		if innermost == nil && n.Function.isScript() {
			innermost = n
		}
	}
	return innermost
}

// callerInOtherFile returns the nearest function of the app that has led to a call from another file, or the zero
// function. That is where to look if the slow function is a general helper, or in a library that is not known as one.
func (f *functionFinder) callerInOtherFile(ctx context.Context, called *node) function {
	file := f.locate(ctx, called.Function).File
	for n := called.caller; n != nil; n = n.caller {
		if f.isInApp(ctx, n.Function) && f.locate(ctx, n.Function).File != file {
			return n.Function
		}
	}
	return function{}
}

func (f *functionFinder) isInApp(ctx context.Context, fn function) bool {
	return fn.isScript() && fn.URL != "" && !f.locate(ctx, fn).InLibrary
}

func (f *functionFinder) locate(ctx context.Context, fn function) catalog.SourceLocation {
	location, isKnown := f.located[fn]
	if isKnown {
		return location
	}
	location = f.sources.Served(fn.position())
	if fn.URL == "" {
		location.File = "<evaluated>"
	} else if !location.InLibrary {
		// A library's own file is not read, because its source map may have megabytes.
		location = f.sources.InScript(ctx, fn.position())
	}
	f.located[fn] = location
	return location
}

func (f function) position() source.Position {
	return source.Position{URL: f.URL, Line: max(f.Line, 0), Column: max(f.Column, 0)}
}

// nameOf returns the name that the developer gave a function.
func (f *functionFinder) nameOf(ctx context.Context, fn function) string {
	if fn.Name == "" && fn.Line <= 0 && fn.Column <= 0 {
		return "(top level)"
	}
	location := f.locate(ctx, fn)
	if !location.IsMapped {
		return cmp.Or(fn.Name, anonymous)
	}
	return cmp.Or(f.mappedName(ctx, fn, location), declaredName(location.Text), fn.Name, anonymous)
}

// mappedName returns the source map's original of a minified name, or "". That name stands just before the function's
// parameters, in "function a(" as in "a=(".
func (f *functionFinder) mappedName(ctx context.Context, fn function, location catalog.SourceLocation) string {
	for _, gap := range []int{0, len("=")} {
		position := fn.position()
		position.Column -= len(fn.Name) + gap
		if fn.Name == "" || position.Column < 0 {
			break
		}
		named := f.sources.InScript(ctx, position)
		if named.File == location.File && named.Line == location.Line && named.Name != "" {
			return named.Name
		}
	}
	return ""
}

var (
	functionSign = regexp.MustCompile(`\bfunction\b|=>`)
	declaration  = regexp.MustCompile(`\bfunction\b\s*\*?\s*([\pL_$][\pL\d_$]*)` +
		`|\b(?:const|let|var)\s+([\pL_$][\pL\d_$]*)\s*=\s*(?:async\s*)?(?:function\b|\([^()]*\)[^=]*=>|[\w$]+\s*=>)`)
)

// declaredName returns the name of the function that a line of source declares, if the line has only that function. A
// minifier drops the name of a function that it moves to its only call.
func declaredName(line string) string {
	match := declaration.FindStringSubmatch(line)
	if match == nil || len(functionSign.FindAllString(line, 2)) > 1 {
		return ""
	}
	return cmp.Or(match[1], match[2])
}

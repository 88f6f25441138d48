package view

import (
	"cmp"
	"context"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"

	"gateway/bridge/match"
	"gateway/bridge/tab/page"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const mostNearest = 5

// wanted is what script/recipe/sketch.ts looks for.
type wanted struct {
	Names    []string `json:"names,omitempty"`
	Roles    []string `json:"roles,omitempty"`
	Clues    []string `json:"clues,omitempty"`
	Selector string   `json:"selector"`
	Within   string   `json:"within"`
	Verb     string   `json:"verb"`
	Framed   bool     `json:"framed"`
}

type candidate struct {
	*match.Control
	Ref   int    `json:"ref"`
	Brief string `json:"brief"`
	// Scopes are the texts around it that were found for the target's within.
	Scopes []string `json:"scopes"`

	doc *page.Doc
}

// candidates is the answer of both of the script's methods: the controls, or only their names.
type candidates struct {
	Found  []candidate        `json:"found"`
	Names  []string           `json:"names"`
	More   bool               `json:"more"`
	Frames []protocol.FrameID `json:"frames"`
}

// FrameLabels lists what a document's frame is known by. The top one has none.
func FrameLabels(ctx context.Context, doc *page.Doc) ([]string, error) {
	if parent := doc.Parent(); parent != nil {
		return page.Call[[]string](ctx, parent, "frameLabels", doc.Frame)
	}
	return nil, nil
}

func (r *Reader) gatherCandidates(ctx context.Context, method string, w wanted) (candidates, error) {
	return Steadily(func() (all candidates, err error) {
		err = r.EachDoc(ctx, func(ctx context.Context, doc *page.Doc) ([]protocol.FrameID, error) {
			own, err := page.Read[candidates](ctx, doc, method, w)
			var labels []string
			if err == nil && len(own.Found) > 0 {
				labels, err = FrameLabels(ctx, doc)
			}
			for _, found := range own.Found {
				found.doc, found.Frames = doc, labels
				if _, isWithin := (match.Named{Within: w.Within}).Rank(match.Lead{Scopes: found.Scopes}); isWithin {
					all.Found = append(all.Found, found)
				}
			}
			all.Names = append(all.Names, own.Names...)
			all.More = all.More || own.More
			if !w.Framed {
				return nil, err
			}
			return own.Frames, err
		})
		return all, err
	})
}

func (c candidates) choose(target catalog.Target) match.Verdict {
	controls := make([]*match.Control, len(c.Found))
	for i, found := range c.Found {
		controls[i] = found.Control
	}
	return match.Choose(target, controls)
}

func wantedFor(target catalog.Target, verb string) wanted {
	w := wanted{
		Roles:    match.Kin(target.Role),
		Selector: target.Selector,
		Within:   target.Within,
		Verb:     verb,
		Framed:   target.Frame != "",
	}
	if len(target.Row) > 0 {
		w.Clues = match.Clues(target.Row[0])
	}
	return w
}

// Recognise finds the one control that has a target's meaning, and says how it is now if it has changed.
func (r *Reader) Recognise(ctx context.Context, target catalog.Target, verb string) (page.Ref, *catalog.Target, error) {
	all, verdict, err := r.judgeCandidates(ctx, target, verb)
	if err != nil {
		return page.Ref{}, nil, err
	}
	if len(verdict.Best) == 1 && !all.More {
		found := all.Found[verdict.Best[0]]
		return page.Ref{Doc: found.doc, ID: found.Ref}, verdict.Now, nil
	}
	hasLookAlikes := all.More || target.Twin && len(all.Found) > 1
	if len(verdict.Best) == 0 && !hasLookAlikes {
		missing := problem.New(problem.NoTarget, "nothing clearly means %s", target.Phrase())
		return page.Ref{}, nil, absent{missing.Try("act on the one that is meant by its mark")}
	}
	tied := all.Found
	if len(verdict.Best) > 1 {
		tied = nil
		for _, i := range verdict.Best {
			tied = append(tied, all.Found[i])
		}
	}
	listed := listCandidates(tied, mostCandidates)
	return page.Ref{}, nil, problem.New(problem.Ambiguous, "nothing tells %s from its look-alikes:%s", target.Phrase(), listed).
		Try("act on the one that is meant by its mark; a recipe can narrow it with row, section, selector or nth")
}

// judgeCandidates looks first at the controls with the target's own name, and only if none is sure at those whose
// names may be rewordings of it.
func (r *Reader) judgeCandidates(
	ctx context.Context,
	target catalog.Target,
	verb string,
) (candidates, match.Verdict, error) {
	w := wantedFor(target, verb)
	w.Names = []string{target.Name}
	all, err := r.gatherCandidates(ctx, "candidates", w)
	verdict := all.choose(target)
	if err != nil || verdict.Sure {
		return all, verdict, err
	}
	w.Names = nil
	named, err := r.gatherCandidates(ctx, "candidateNames", w)
	w.Names = slices.DeleteFunc(named.Names, func(name string) bool { return !match.MayBeCalled(target, name) })
	hasOtherNames := slices.ContainsFunc(w.Names, func(name string) bool { return name != target.Name })
	if err != nil || !hasOtherNames {
		return all, verdict, err
	}
	all, err = r.gatherCandidates(ctx, "candidates", w)
	return all, all.choose(target), err
}

// WithNearest adds to the failure to recognise a target the controls that come nearest to it.
func (r *Reader) WithNearest(ctx context.Context, failure error, target catalog.Target, verb string) error {
	if !problem.Is(failure, problem.NoTarget) {
		return failure
	}
	w := wantedFor(target, verb)
	name := cmp.Or(target.Name, target.Near)
	w.Selector = ""
	w.Within = ""
	w.Framed = true
	named, err := r.gatherCandidates(ctx, "candidateNames", w)
	if err != nil || len(named.Names) == 0 {
		return failure
	}
	nearness := map[string]float64{}
	for _, other := range named.Names {
		nearness[other] = match.Nearness(name, other)
	}
	slices.SortStableFunc(named.Names, func(a, b string) int { return cmp.Compare(nearness[b], nearness[a]) })
	w.Names = named.Names[:min(len(named.Names), 4*mostNearest)]
	all, _ := r.gatherCandidates(ctx, "candidates", w) // Without them there is only less to say.
	context := strings.Join(slices.Concat(target.Row, target.Section), " ")
	score := func(c candidate) float64 { return 2*nearness[c.Name] + match.Nearness(context, c.context()) }
	slices.SortStableFunc(all.Found, func(a, b candidate) int { return cmp.Compare(score(b), score(a)) })
	cause := problem.From(failure)
	listed := listCandidates(all.Found, mostNearest)
	return problem.New(cause.Code, "%s; the nearest are:%s", cause.Message, listed).Try("%s", cause.Hint)
}

func (c candidate) place() (t catalog.Target) {
	if len(c.Rows) > 0 {
		t.Row = slices.Concat(c.Rows[0].Names, c.Rows[0].Texts)[:1]
	}
	t.Section = c.Sections[:min(1, len(c.Sections))]
	if slices.Equal(t.Row, t.Section) {
		t.Section = nil
	}
	if len(c.Frames) > 0 {
		t.Frame = c.Frames[0]
	}
	if c.Name == "" {
		t.Near = c.Near
	}
	return t
}

func (c candidate) context() string {
	return strings.Join(slices.Concat(c.place().Row, c.place().Section), " ")
}

func listCandidates(list []candidate, most int) (text string) {
	for _, c := range list[:min(len(list), most)] {
		text += "\n" + strings.TrimSpace(c.doc.Show(c.Brief)+" "+c.place().Phrase())
	}
	return text
}

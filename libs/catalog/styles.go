package catalog

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

const (
	// maxSummaryBytes limits the lines of the main values. Those that do not fit are only named.
	maxSummaryBytes = 1400
	maxOtherNames   = 16
	maxCSSLength    = 100
)

// Styles are an element's box model and computed values, with the declarations that set them.
type Styles struct {
	// Element is a short name such as div.card.
	Element string `json:"element"`
	// BoxModel is nil for an element that is not laid out.
	BoxModel *BoxModel    `json:"boxModel,omitempty"`
	Values   []StyleValue `json:"values"`
	// IsSummary is set if the caller named no property. Others then has the rest of those that the page's rules set.
	IsSummary bool     `json:"summary,omitempty"`
	Others    []string `json:"others,omitempty"`
}

// BoxModel is in CSS pixels, before any transform.
type BoxModel struct {
	ContentWidth  float64 `json:"contentWidth"`
	ContentHeight float64 `json:"contentHeight"`
	Padding       Sides   `json:"padding"`
	Border        Sides   `json:"border"`
	Margin        Sides   `json:"margin"`
	Sizing        string  `json:"boxSizing"`
}

// Sides are the top, right, bottom and left.
type Sides [4]float64

// String shortens the sides as CSS does.
func (s Sides) String() string {
	switch {
	case s[1] != s[3] || s[0] != s[2]:
		return fmt.Sprintf("%g %g %g %g", s[0], s[1], s[2], s[3])
	case s[0] != s[1]:
		return fmt.Sprintf("%g %g", s[0], s[1])
	}
	return fmt.Sprintf("%g", s[0])
}

// StyleValue is the computed value of one property.
type StyleValue struct {
	Property string `json:"property"`
	Value    string `json:"value"`
	// SetBy is the declaration that wins the cascade, or nil if the property has its initial value.
	SetBy *Declaration `json:"setBy,omitempty"`
	// Via are the declarations that SetBy takes its value from, through var(), inherit or revert.
	Via []Declaration `json:"via,omitempty"`
	// Overridden are the strongest of the page's declarations that lose to SetBy.
	Overridden []Declaration `json:"overridden,omitempty"`
	// Invalid are the declarations of this property that the browser ignores.
	Invalid []Declaration `json:"invalid,omitempty"`
	Notes   []string      `json:"notes,omitempty"`
}

// Declaration is a property and its value as they are written, and where they are written.
type Declaration struct {
	Property  string `json:"property"`
	Value     string `json:"value"`
	Important bool   `json:"important,omitempty"`
	// Selector is the part of the rule's selector list that matches. It is "" outside a rule.
	Selector string `json:"selector,omitempty"`
	// Within are the at-rules and the rules around the rule, outermost first.
	Within []string        `json:"within,omitempty"`
	Source *SourceLocation `json:"source,omitempty"`
	// Origin says where a declaration without a Source is from, such as "style attribute" or "browser default".
	Origin string `json:"origin,omitempty"`
	// InheritedFrom is the ancestor that the declaration applies to.
	InheritedFrom string `json:"inheritedFrom,omitempty"`
}

// String returns a text such as ".card { width: 50% } src/app.css:4:3".
func (d Declaration) String() string { return d.describe("") }

// describe leaves out the property and its value if they are the same as known.
func (d Declaration) describe(known string) string {
	written := d.Property + ": " + shortCSS(d.Value)
	if d.Important {
		written += " !important"
	}
	var parts []string
	for _, outer := range d.Within {
		parts = append(parts, shortCSS(outer)+" »")
	}
	if d.Selector != "" {
		parts = append(parts, shortCSS(d.Selector))
	}
	if written != known {
		parts = append(parts, "{ "+written+" }")
	}
	if d.Source != nil {
		parts = append(parts, d.Source.String())
	} else {
		parts = append(parts, "("+d.Origin+")")
	}
	text := strings.Join(parts, " ")
	if d.InheritedFrom != "" {
		text += ", inherited from " + shortCSS(d.InheritedFrom)
	}
	return text
}

func shortCSS(text string) string {
	return textfmt.Truncate(strings.Join(strings.Fields(text), " "), maxCSSLength)
}

func (v StyleValue) describe(isBrief bool) string {
	computed := v.Property + ": " + cmp.Or(shortCSS(v.Value), "(empty)")
	origin := "no rule sets it"
	if v.SetBy != nil {
		origin = v.SetBy.describe(computed)
	}
	var details []string
	add := func(prefix string, declarations []Declaration) {
		for _, declaration := range declarations {
			details = append(details, prefix+declaration.String())
		}
	}
	if !isBrief {
		add("via ", v.Via)
		add("overrides ", v.Overridden)
	}
	add("invalid, so ignored: ", v.Invalid)
	return lines(computed+" ← "+origin, indent(lines(append(details, v.Notes...)...)))
}

func (s *Styles) String() string {
	var parts, omitted, notes []string
	if box := s.BoxModel; box != nil {
		const format = "content %gx%g, padding %s, border %s, margin %s, %s"
		parts = append(parts,
			fmt.Sprintf(format, box.ContentWidth, box.ContentHeight, box.Padding, box.Border, box.Margin, box.Sizing))
	}
	size := 0
	for _, value := range s.Values {
		text := value.describe(s.IsSummary)
		size += len(text)
		if s.IsSummary && size > maxSummaryBytes {
			omitted = append(omitted, value.Property)
			continue
		}
		parts = append(parts, text)
		notes = appendNew(notes, value.sourceNotes(s.IsSummary))
	}
	if others := slices.Concat(omitted, s.Others); len(others) > 0 {
		if len(others) > maxOtherNames {
			others = append(others[:maxOtherNames], fmt.Sprintf("and %d more", len(others)-maxOtherNames))
		}
		parts = append(parts, "also set: "+strings.Join(others, ", "))
	}
	return lines(append(parts, notes...)...)
}

// sourceNotes returns what there is to say about the files that the value's text names.
func (v StyleValue) sourceNotes(isBrief bool) (notes []string) {
	shown := slices.Clone(v.Invalid)
	if v.SetBy != nil {
		shown = append(shown, *v.SetBy)
	}
	if !isBrief {
		shown = slices.Concat(shown, v.Via, v.Overridden)
	}
	for _, declaration := range shown {
		if source := declaration.Source; source != nil && source.Note != "" {
			notes = append(notes, fmt.Sprintf("(%s: %s)", source.File, source.Note))
		}
	}
	return notes
}

package match

import (
	"cmp"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// Control describes a control and the record that it belongs to. The page script's view/control.ts fills it in.
// Of the Mark, a recipe's controls have only the role and the name.
type Control struct {
	catalog.Mark
	// Rows are the rows and cards around it, the innermost first.
	Rows []Row `json:"rows"`
	// Sections are the headings and group names that it stands under, the nearest first.
	Sections []string `json:"sections"`
	// Area is its part of the page: main, top, banner, navigation, complementary, contentinfo or dialog.
	Area string `json:"area"`
	// Near is the text beside it.
	Near string `json:"near"`
	// Company is the smallest group that it is in, or nil if that is the page.
	Company *Company `json:"company"`
	// Fallback has its test id, field name, href, id and icon, by catalog.FallbackKinds.
	Fallback map[string]string `json:"fallback"`
	// Hints are what its author has called it and its icon in the page's code.
	Hints []string `json:"hints"`
	// Options are the labels of a native select.
	Options []string `json:"options"`
	// Family is the same for the controls that a list repeats.
	Family string `json:"family"`
	// RowNumber is the place of its row among RowCount rows, from 1. Both are 0 if that is not known.
	RowNumber int `json:"rowNumber"`
	RowCount  int `json:"rowCount"`
	// Form counts the page's forms from 1, and is 0 outside them. Submits is set if it sends that form.
	Form    int  `json:"form"`
	Submits bool `json:"submits"`
	// Behind is set if a dialog keeps the pointer from it.
	Behind bool `json:"behind"`
	// Holder is set if it holds other content, as a region does.
	Holder bool `json:"holder"`
	// Plain is set for a text that is no control.
	Plain bool `json:"plain"`
	// Frames are the labels of the frame that it is in, if any.
	Frames []string `json:"-"`
}

// Company is a group of controls, such as a banner.
type Company struct {
	// Controls are the names of the group's other controls.
	Controls []string `json:"controls"`
	// Speaks is set if the group has a text of its own.
	Speaks bool `json:"speaks"`
}

// Row is a row or card around a control.
type Row struct {
	Texts []string `json:"texts"`
	// Names are the texts that say what it is about, the likeliest first.
	Names []string `json:"names"`
	// Telling is set if it is the control's subject even where the control has no look-alike.
	Telling bool `json:"telling"`
	// Item is set if it is one of a list, and Nests if it also has a list in it.
	Item  bool `json:"item"`
	Nests bool `json:"nests"`
	// Columns has the header of each text, in a table that has headers.
	Columns []string `json:"columns"`
	// Remarks are the texts that are about someone or something else.
	Remarks []string `json:"remarks"`
}

// Page is the controls of a page, in reading order, and what the page as a whole is about.
type Page struct {
	Controls []*Control
	// Heading is its main heading.
	Heading    string
	Title, URL string
	// Trail has the names and rows of the controls by which the caller came here.
	Trail []string
	// Partial is set if the page has too many controls, and only the likeliest are listed.
	Partial bool
	// MonthFirst is set if its date fields have the month before the day, and Scrolls if there is more of it below.
	MonthFirst, Scrolls bool
}

// Where lists the controls that pass a test.
func (p Page) Where(test func(*Control) bool) []*Control {
	return slices.DeleteFunc(slices.Clone(p.Controls), func(c *Control) bool { return !test(c) })
}

// Innermost returns the part of a control that takes its clicks, such as the link in a tab.
func (p Page) Innermost(c *Control) *Control {
	for _, other := range p.Controls {
		if c.Name != "" && c.Name == other.Name && c.holds(other) {
			c = other
		}
	}
	return c
}

// Is reports whether the control has a state.
func (c *Control) Is(state string) bool { return slices.Contains(c.State, state) }

// Can reports whether the control takes an action.
func (c *Control) Can(action string) bool { return slices.Contains(c.Actions, action) }

// IsField reports whether the control holds a value that is typed or chosen.
func (c *Control) IsField() bool { return c.Can("fill") || c.Can("select") }

// LeadsAway reports whether the control's role is to show something else, rather than to change anything.
func (c *Control) LeadsAway() bool {
	return c.Role == "link" || c.Role == "tab" || c.Role == "treeitem"
}

// Called returns the control's name or, for a field or a box that has none, the text beside it.
func (c *Control) Called() string {
	if c.IsField() || c.Can("check") {
		return cmp.Or(c.Name, c.Near)
	}
	return c.Name
}

// ownRows returns the rows that are about the control: the innermost, and those of which that is a part.
func (c *Control) ownRows() []Row {
	var own []Row
	for i, row := range c.Rows {
		if i == 0 || row.Nests || len(c.Rows[0].Names) == 0 {
			own = append(own, row)
		}
	}
	return own
}

// RowTexts returns the texts of the rows that are about the control.
func (c *Control) RowTexts() []string {
	var texts []string
	for _, row := range c.ownRows() {
		texts = append(texts, row.Texts...)
	}
	return texts
}

// InList reports whether the control belongs to one item of a list.
func (c *Control) InList() bool { return len(c.Rows) > 0 && c.Rows[0].Item }

// Context returns the text of the control's row and of its headings.
func (c *Control) Context() string {
	return strings.Join(slices.Concat(c.RowTexts(), c.Sections), " ; ")
}

// Subject returns what the control's row is about, or "".
func (c *Control) Subject() string {
	for _, row := range c.Rows {
		if len(row.Names) > 0 {
			return row.Names[0]
		}
	}
	return ""
}

// Identity is the same for a control after its page has been drawn anew.
func (c *Control) Identity() string {
	return strings.Join([]string{c.Family, c.Called(), c.Href, strings.Join(c.RowTexts(), " ")}, "\x00")
}

// Covers reports whether another control's centre is within this one.
func (c *Control) Covers(other *Control) bool {
	x := other.Center.X - c.Rect.X
	y := other.Center.Y - c.Rect.Y
	return x >= 0 && y >= 0 && x <= c.Rect.Width && y <= c.Rect.Height
}

// holds reports whether a smaller control within this one takes clicks.
func (c *Control) holds(other *Control) bool {
	isSmaller := other.Rect.Width*other.Rect.Height < c.Rect.Width*c.Rect.Height
	return isSmaller && c.Covers(other) && other.Can("click")
}

// sameEffect reports whether it makes no difference which of two controls is used: a tab and the link in it,
// or two links to one page.
func (c *Control) sameEffect(other *Control) bool {
	isNested := c.Name != "" && c.Name == other.Name && (c.holds(other) || other.holds(c))
	leadsToPage := c.Href != "" && !strings.Contains(c.Href, "#") && !strings.HasPrefix(c.Href, "javascript:")
	return isNested || leadsToPage && c.Href == other.Href
}

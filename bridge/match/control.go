package match

import (
	"cmp"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// Control describes a control and the record that it belongs to. The page script (view/control.ts) fills it in.
// When controls are listed for a recipe, only the Role and Name of the Mark are set.
type Control struct {
	catalog.Mark
	// AccessibleName is the name that the browser computes, if the mark shows another, such as the text beside a field.
	AccessibleName *string `json:"accessibleName"`
	// Rows are the rows and cards that contain the control, the innermost first.
	Rows []Row `json:"rows"`
	// Sections are the headings and group names above the control, the nearest first.
	Sections []string `json:"sections"`
	// Area is the part of the page: main, top, banner, navigation, complementary, contentinfo or dialog.
	Area string `json:"area"`
	// Near is the text beside the control.
	Near string `json:"near"`
	// Group is the smallest group that contains the control, or nil if that is the whole page.
	Group *Group `json:"company"`
	// Fallback has the control's test id, field name, href, id and icon, keyed by catalog.FallbackKinds.
	Fallback map[string]string `json:"fallback"`
	// Hints are the names that the page's code gives to the control and its icon, such as ids and classes.
	Hints []string `json:"hints"`
	// Options are the labels of a native select.
	Options []string `json:"options"`
	// Family is shared by the copies of a control that a list repeats in each row.
	Family string `json:"family"`
	// RowNumber is the position of the control's row among RowCount rows, from 1. Both are 0 if unknown.
	RowNumber int `json:"rowNumber"`
	RowCount  int `json:"rowCount"`
	// Form is the number of the control's form, from 1, or 0 outside a form.
	Form int `json:"form"`
	// Submits is set if the control submits its form.
	Submits bool `json:"submits"`
	// BehindDialog is set if a dialog keeps the pointer from reaching the control.
	BehindDialog bool `json:"behind"`
	// Container is set if the control holds other content, as a region does.
	Container bool `json:"holder"`
	// PlainText is set if this is a piece of text and not really a control.
	PlainText bool `json:"plain"`
	// Frames are the labels of the iframe that contains the control, if there is one.
	Frames []string `json:"-"`
}

// Group is a group of neighbouring controls, such as a cookie banner.
type Group struct {
	// Controls are the names of the group's other controls.
	Controls []string `json:"controls"`
	// HasText is set if the group has text besides its controls.
	HasText bool `json:"speaks"`
}

// Row is a row or card that contains a control.
type Row struct {
	// Texts are all of the row's texts, such as its cells.
	Texts []string `json:"texts"`
	// Names are the texts that could be the row's subject, the likeliest first. The subject is the text that says which
	// record the row is, such as a user's name.
	Names []string `json:"names"`
	// Identifying is set if the row identifies the control even when the page has no other control like it.
	Identifying bool `json:"telling"`
	// Item is set if the row is an item of a list.
	Item bool `json:"item"`
	// Nests is set if the row contains another list.
	Nests bool `json:"nests"`
	// Columns has the column header of each of Texts, in a table that has headers.
	Columns []string `json:"columns"`
	// Remarks are the texts that are about someone or something other than the subject.
	Remarks []string `json:"remarks"`
}

// Page is a page's controls and the texts that say what the page as a whole is about.
type Page struct {
	// Controls are in reading order.
	Controls []*Control
	// Heading is the page's main heading.
	Heading    string
	Title, URL string
	// Breadcrumbs are further texts that the caller knows to describe the page, such as the names and row subjects of
	// the controls that led to the page.
	Breadcrumbs []string
	// Partial is set if the page has too many controls, and only the likeliest are listed.
	Partial bool
	// MonthFirst is set if the page's date fields have the month before the day.
	MonthFirst bool
	// Scrolls is set if the page continues below the viewport.
	Scrolls bool
}

// Where returns the controls that pass a test, in a new slice.
func (p Page) Where(test func(*Control) bool) []*Control { return filter(p.Controls, test) }

// Innermost returns the same-named control inside c that takes its clicks, such as the link in a tab, or else c.
func (p Page) Innermost(c *Control) *Control {
	for _, other := range p.Controls {
		if c.Name != "" && c.Name == other.Name && c.contains(other) {
			c = other
		}
	}
	return c
}

// Is reports whether the control has a state, such as "checked".
func (c *Control) Is(state string) bool { return slices.Contains(c.State, state) }

// Can reports whether the control supports an action, such as "fill".
func (c *Control) Can(action string) bool { return slices.Contains(c.Actions, action) }

// IsField reports whether the control holds a value that is typed or chosen.
func (c *Control) IsField() bool { return c.Can("fill") || c.Can("select") }

// Navigates reports whether the control's role is to show other content rather than to change anything.
func (c *Control) Navigates() bool {
	return c.Role == "link" || c.Role == "tab" || c.Role == "treeitem"
}

// DisplayName returns the control's name or, for a field or checkbox with no name, the text beside the control.
func (c *Control) DisplayName() string {
	if c.IsField() || c.Can("check") {
		return cmp.Or(c.Name, c.Near)
	}
	return c.Name
}

// ownRows returns the rows that describe the control: the innermost, and the outer rows of a nested list. If the
// innermost row has no subject, all outer rows count.
func (c *Control) ownRows() []Row {
	var own []Row
	for i, row := range c.Rows {
		if i == 0 || row.Nests || len(c.Rows[0].Names) == 0 {
			own = append(own, row)
		}
	}
	return own
}

// RowTexts returns the texts of the rows that describe the control.
func (c *Control) RowTexts() []string {
	var texts []string
	for _, row := range c.ownRows() {
		texts = append(texts, row.Texts...)
	}
	return texts
}

// InList reports whether the control belongs to one item of a list.
func (c *Control) InList() bool { return len(c.Rows) > 0 && c.Rows[0].Item }

// Context returns the texts of the control's rows and headings as one string.
func (c *Control) Context() string {
	return strings.Join(slices.Concat(c.RowTexts(), c.Sections), " ; ")
}

// Subject returns the text that names the control's record, such as a user's name in a table of users, or "".
func (c *Control) Subject() string {
	for _, row := range c.Rows {
		if len(row.Names) > 0 {
			return row.Names[0]
		}
	}
	return ""
}

// Identity returns a key that stays the same when the page renders the control again with a new mark.
func (c *Control) Identity() string {
	return strings.Join([]string{c.Family, c.DisplayName(), c.Href, strings.Join(c.RowTexts(), " ")}, "\x00")
}

// Covers reports whether another control's centre is within this one.
func (c *Control) Covers(other *Control) bool {
	x := other.Center.X - c.Rect.X
	y := other.Center.Y - c.Rect.Y
	return x >= 0 && y >= 0 && x <= c.Rect.Width && y <= c.Rect.Height
}

// contains reports whether other is a smaller, clickable control inside c.
func (c *Control) contains(other *Control) bool {
	isSmaller := other.Rect.Width*other.Rect.Height < c.Rect.Width*c.Rect.Height
	return isSmaller && c.Covers(other) && other.Can("click")
}

// sameEffect reports whether it makes no difference which of two controls is used: a tab and the link inside it,
// or two links to one page.
func (c *Control) sameEffect(other *Control) bool {
	isNested := c.Name != "" && c.Name == other.Name && (c.contains(other) || other.contains(c))
	leadsToPage := c.Href != "" && !strings.Contains(c.Href, "#") && !strings.HasPrefix(c.Href, "javascript:")
	return isNested || (leadsToPage && c.Href == other.Href)
}

package match

import "slices"

// pickFromLists returns the matches of a description that has an ordinal, a superlative or "all".
func (d Description) pickFromLists(evaluations []*evaluation, index *pageIndex) []*evaluation {
	at := d.pickingIndex()
	// The picking word may be part of a label, as in "First class".
	literal := fullMatches(d.withoutPicking().evaluateAll(index))
	asLabel := filter(literal, func(e *evaluation) bool { return e.hasLiteralPhraseAt(at) })
	if len(asLabel) > 0 {
		return best(asLabel)
	}
	members := listMembers(evaluations)
	if d.All {
		return members
	}
	var chosen []*evaluation
	if !index.page.Partial { // An incomplete list cannot be counted.
		for _, list := range d.listsAmong(members) {
			chosen = append(chosen, d.pickFrom(distinct(list), at)...)
		}
	}
	if d.asksForRecord() {
		return chosen
	}
	// "The last button" may also mean the button named "Last".
	alsoNamed := filter(literal, func(e *evaluation) bool {
		return e.isFrom(at, fromName) && !e.has(longerName) && !slices.Contains(controlsOf(chosen), e.control)
	})
	return append(chosen, alsoNamed...)
}

// listMembers returns the matching controls that a picking word chooses among.
func listMembers(evaluations []*evaluation) []*evaluation {
	members := avoiding(fullMatches(evaluations), plainText, coveredByDialog)
	isListed := func(e *evaluation) bool { return e.control.InList() }
	named := filter(members, func(e *evaluation) bool { return e.nameMatches })
	if len(named) > 0 && !slices.ContainsFunc(named, isListed) {
		// "The first user" is in the list of users, and is not the button "Add user" above it.
		members = preferring(members, isListed)
	}
	return avoiding(members, notNamed, container, similarKind)
}

// hasLiteralPhraseAt reports whether the control has keyword number at next to a neighbouring keyword, as in
// "Latest news" and "Select all", or has that keyword as its whole name.
func (e *evaluation) hasLiteralPhraseAt(at int) bool {
	if len(e.keywords) == 1 {
		return e.isFrom(at, fromName) && !e.has(longerName)
	}
	for _, own := range e.hits[at] {
		// A phrase in the page's own title, heading or URL does not count.
		isBeside := func(other hit) bool { return areNeighbours(own, other) && own.source <= fromSurroundings }
		if at+1 < len(e.keywords) && slices.ContainsFunc(e.hits[at+1], isBeside) {
			return true
		}
		// The previous keyword must be adjacent: a button "Delete first" does not match "delete the first".
		if at > 0 && e.keywords[at].adjacent && slices.ContainsFunc(e.hits[at-1], isBeside) {
			return true
		}
	}
	return false
}

// asksForRecord reports whether the description counts records ("the second row") rather than controls.
func (d Description) asksForRecord() bool {
	isRecordNoun := func(kw keyword) bool { return kw.class == framingWord && listNouns[kw.key] }
	return slices.ContainsFunc(d.keywords, isRecordNoun)
}

// listsAmong groups members into the lists that an ordinal or a superlative could refer to.
func (d Description) listsAmong(members []*evaluation) [][]*evaluation {
	if len(members) == 0 {
		return nil
	}
	if d.asksForRecord() || d.superlative != nil {
		members = preferring(members, func(e *evaluation) bool { return isListedLike(e.control, members) })
	}
	if members[0].nameMatches {
		// A toolbar's "Delete selected" is not one of the rows' "Delete" buttons.
		exact := filter(members, func(e *evaluation) bool { return !e.has(longerName) })
		if len(exact) > 1 && slices.ContainsFunc(CanonicalWords(exact[0].control.Name), IsVerb) {
			members = exact
		}
		return [][]*evaluation{members}
	}
	// The description does not name the controls, so leave out the site's menus and footer if possible.
	members = preferring(members, func(e *evaluation) bool { return e.control.Area == "main" })
	if members[0].kindMatches && !d.asksForRecord() && d.superlative == nil {
		return [][]*evaluation{members}
	}
	return recordLists(members)
}

// isListedLike reports whether a control is in a list, or is aligned with a control of its family that is. Among search
// results, the page script may have recognised only those with the same title as rows.
func isListedLike(c *Control, members []*evaluation) bool {
	return c.InList() || slices.ContainsFunc(members, func(other *evaluation) bool {
		isInColumn := other.control.Rect.X == c.Rect.X && c.Rect.Width > 0
		return other.control.InList() && other.control.Family == c.Family && isInColumn
	})
}

// recordLists groups controls that the description does not name into lists, by family. A record is represented by the
// link that has its title, or else by any of its controls that has no risky verb.
func recordLists(members []*evaluation) [][]*evaluation {
	var families [][]*evaluation
	for _, e := range members {
		c := e.control
		if !e.kindMatches && !c.Navigates() && HasRiskyVerb(c.Name) {
			continue
		}
		isOwnFamily := func(family []*evaluation) bool { return family[0].control.Family == c.Family }
		at := slices.IndexFunc(families, isOwnFamily)
		if at < 0 {
			families = append(families, []*evaluation{e})
		} else {
			families[at] = append(families[at], e)
		}
	}
	lists := filter(families, func(family []*evaluation) bool { return len(family) > 1 || family[0].control.InList() })
	return preferring(lists, areTitleLinks)
}

// areTitleLinks reports whether a list's controls are links whose names differ from row to row. It compares only the
// first and the last, and accepts a list of one link.
func areTitleLinks(list []*evaluation) bool {
	first := list[0].control
	last := list[len(list)-1].control
	return first.Navigates() && (first == last || first.Name != last.Name)
}

// pickFrom applies the ordinal or superlative, which is keyword number at, to one list.
func (d Description) pickFrom(list []*evaluation, at int) []*evaluation {
	if d.superlative != nil {
		winners := d.superlative.among(controlsOf(list))
		return filter(list, func(e *evaluation) bool { return slices.Contains(winners, e.control) })
	}
	position := d.Ordinal
	if position < 0 {
		position = len(list)
	}
	if position > len(list) || list[position-1].miscountsRows(at, len(list)) {
		return nil
	}
	return list[position-1 : position]
}

// miscountsRows reports whether the ordinal counts rows, and the control is not in the row with that number. This
// happens when some rows lack the control, so that the third Delete button is in the fourth row. at is the ordinal's
// index among the keywords, and counted is the number of controls in the list.
func (e *evaluation) miscountsRows(at, counted int) bool {
	countsControls := at+1 < len(e.keywords) && (e.keywords[at+1].kind != nil || e.isFrom(at+1, fromName, fromHint))
	isFiltered := false
	for i, kw := range e.keywords {
		isFiltered = isFiltered || (kw.class != framingWord && e.isFrom(i, fromRow))
	}
	c := e.control
	// Row numbers say nothing for "the third button" or "the third paid row", or if there are fewer rows than controls.
	if countsControls || isFiltered || c.RowCount < counted {
		return false
	}
	if e.Ordinal < 0 {
		return c.RowNumber != c.RowCount
	}
	return c.RowNumber != e.Ordinal
}

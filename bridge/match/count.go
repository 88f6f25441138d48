package match

import "slices"

// picked returns the matches of a description that has an ordinal, a superlative or "all".
func (d Description) picked(accounts []*account, r *reader) []*account {
	at := slices.IndexFunc(d.needs, func(n need) bool { return n.part == picking })
	literal := full(d.literally().accounts(r))
	if phrased := accountsWhere(literal, func(a *account) bool { return a.hasPhraseAt(at) }); len(phrased) > 0 {
		return best(phrased)
	}
	members := without(full(accounts), plainText, coveredByDialog)
	isListed := func(a *account) bool { return a.control.InList() }
	named := accountsWhere(members, func(a *account) bool { return a.named })
	if len(named) > 0 && !slices.ContainsFunc(named, isListed) {
		// "The first user" is in the list of users, and is not the button "Add user" above it.
		members = preferring(members, isListed)
	}
	members = without(members, notNamed, container, similarKind)
	if d.All {
		return members
	}
	var chosen []*account
	if !r.page.Partial {
		for _, list := range d.listsAmong(members) {
			chosen = append(chosen, d.pickFrom(distinct(list), at)...)
		}
	}
	if d.asksForRecord() {
		return chosen
	}
	// "The last button" may also be the one that is called "Last".
	called := accountsWhere(
		literal,
		func(a *account) bool { return a.isFrom(at, fromName) && a.doubts&longerName == 0 },
	)
	return append(chosen, accountsWhere(called, func(a *account) bool {
		return !slices.Contains(controlsOf(chosen), a.control)
	})...)
}

// hasPhraseAt reports whether the control has a need together with a neighbouring one, as "Latest news" and
// "Select all" have, or is called by that need alone.
func (a *account) hasPhraseAt(at int) bool {
	if len(a.needs) == 1 {
		return a.isFrom(at, fromName) && a.doubts&longerName == 0
	}
	for _, own := range a.found[at] {
		isBeside := func(other finding) bool { return areNeighbours(own, other) && own.source <= fromAround }
		if at+1 < len(a.needs) && slices.ContainsFunc(a.found[at+1], isBeside) {
			return true
		}
		// Before the word there is the verb, and a button "Delete first" is not "delete the first".
		if at > 0 && a.needs[at].adjacent && slices.ContainsFunc(a.found[at-1], isBeside) {
			return true
		}
	}
	return false
}

func (d Description) asksForRecord() bool {
	return slices.ContainsFunc(d.needs, func(n need) bool { return n.part == framing && listNouns[n.key] })
}

// listsAmong returns the lists that an ordinal or a superlative may be counting in.
func (d Description) listsAmong(members []*account) [][]*account {
	if len(members) == 0 {
		return nil
	}
	if d.asksForRecord() || d.superlative != nil {
		members = preferring(members, func(a *account) bool { return isListedLike(a.control, members) })
	}
	if members[0].named {
		// A toolbar's "Delete selected" is not one of the rows' "Delete" buttons.
		exact := accountsWhere(members, func(a *account) bool { return a.doubts&longerName == 0 })
		if len(exact) > 1 && slices.ContainsFunc(Gist(exact[0].control.Name), IsVerb) {
			members = exact
		}
		return [][]*account{members}
	}
	members = preferring(members, func(a *account) bool { return a.control.Area == "main" })
	if members[0].typed && !d.asksForRecord() && d.superlative == nil {
		return [][]*account{members}
	}
	return recordLists(members)
}

// isListedLike reports whether a control is in a list, or stands in a column with one of its family that is.
// Of several results, only those that have the same title may have been made out as rows.
func isListedLike(c *Control, members []*account) bool {
	return c.InList() || slices.ContainsFunc(members, func(other *account) bool {
		isInColumn := other.control.Rect.X == c.Rect.X && c.Rect.Width > 0
		return other.control.InList() && other.control.Family == c.Family && isInColumn
	})
}

// recordLists groups controls that the description does not name by their families. A record is stood for by the
// link that has its title, or else by any of its controls that commits to nothing.
func recordLists(members []*account) [][]*account {
	var families [][]*account
	for _, a := range members {
		at := slices.IndexFunc(
			families,
			func(family []*account) bool { return family[0].control.Family == a.control.Family },
		)
		switch {
		case !a.typed && !a.control.LeadsAway() && Commits(a.control.Name):
		case at < 0:
			families = append(families, []*account{a})
		default:
			families[at] = append(families[at], a)
		}
	}
	isList := func(family []*account) bool { return len(family) > 1 || family[0].control.InList() }
	families = slices.DeleteFunc(families, func(family []*account) bool { return !isList(family) })
	titles := slices.DeleteFunc(slices.Clone(families), func(family []*account) bool {
		first := family[0].control
		last := family[len(family)-1].control
		return !first.LeadsAway() || first != last && first.Name == last.Name
	})
	if len(titles) > 0 {
		return titles
	}
	return families
}

// pickFrom applies the ordinal or the superlative, which is the need at an index, to one list.
func (d Description) pickFrom(list []*account, at int) []*account {
	if d.superlative != nil {
		winners := d.superlative.among(controlsOf(list))
		return accountsWhere(list, func(a *account) bool { return slices.Contains(winners, a.control) })
	}
	place := d.Ordinal
	if place < 0 {
		place = len(list)
	}
	if place > len(list) || list[place-1].miscountsRows(at, len(list)) {
		return nil
	}
	return list[place-1 : place]
}

// miscountsRows reports whether the ordinal counts rows, and the control is in another row than that. Some rows may
// lack the control, so that the third Delete button is in the fourth row.
func (a *account) miscountsRows(at, counted int) bool {
	countsControls := at+1 < len(a.needs) && (a.needs[at+1].kind != nil || a.isFrom(at+1, fromName, fromHint))
	isFiltered := false
	for i, n := range a.needs {
		isFiltered = isFiltered || n.part != framing && a.isFrom(i, fromRow)
	}
	c := a.control
	if countsControls || isFiltered || c.RowCount < counted {
		return false
	}
	if a.Ordinal < 0 {
		return c.RowNumber != c.RowCount
	}
	return c.RowNumber != a.Ordinal
}

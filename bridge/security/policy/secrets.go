package policy

// NearSecret judges something that could read a stored secret in a page, such as a script. It always needs confirming.
func (p *Policy) NearSecret(who Caller, what string, page Scene) error {
	shown := "where it could read a stored secret, " + what
	return p.confirmed(who, shown, page.TabID+" "+shown, func() (Scene, error) { return page, nil })
}

// ConfirmsInputAt reports whether all input and scripts at a URL need confirming.
func (p *Policy) ConfirmsInputAt(url string) bool {
	to, networked := placeOf(url)
	return networked && anyCovers(p.Config().Confirm.Domains, to)
}

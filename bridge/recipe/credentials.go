package recipe

import (
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/recipe/record"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/sensitive"
)

// This file keeps credentials out of a recipe. Each becomes a secret variable, so that the step still works.

// withoutTypedSecrets treats as a password a card number, or a known secret, that went into an ordinary field.
func withoutTypedSecrets(steps []record.Step, clean func(string) string) []record.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		if step.Act == nil || step.Act.Text == nil || step.Act.Action != "fill" && step.Act.Action != "type" {
			continue
		}
		if text := *step.Act.Text; redact.IsCardNumber(text) || redact.HasMasked(text, clean(text)) {
			act := *step.Act
			act.Text = nil
			steps[i].Act, steps[i].Secret = &act, true
		}
	}
	return steps
}

// credential is a part of a URL, and a word for what it is.
type credential struct {
	name     string
	from, to int
}

var (
	parameter   = regexp.MustCompile(`[?&#]([^=&#?]+)=([^&#]+)`)
	urlPassword = regexp.MustCompile(`^\w+://[^/:@?#]*:([^/@?#]+)@`)
	pathPart    = regexp.MustCompile(`/([^/?#]+)`)
)

// credentialsIn finds a URL's password, and the tokens in its path, query and fragment, in order.
func credentialsIn(address string) (found []credential) {
	if strings.HasPrefix(address, "data:") {
		return nil
	}
	if span := urlPassword.FindStringSubmatchIndex(address); span != nil {
		found = append(found, credential{"password", span[2], span[3]})
	}
	path, _, _ := strings.Cut(address, "?")
	// An identifier that only looks random is marked in another way, and stays: the step needs it, and it grants nothing.
	judged := pathPart.FindAllStringSubmatch(sensitive.URL(path), -1)
	for i, span := range pathPart.FindAllStringSubmatchIndex(path, -1) {
		part := path[span[2]:span[3]]
		isToken := i < len(judged) && judged[i][1] == sensitive.Redacted
		if isToken || part == redact.Mask || redact.IsCredential("", part) {
			found = append(found, credential{"token", span[2], span[3]})
		}
	}
	for _, span := range parameter.FindAllStringSubmatchIndex(address, -1) {
		name := address[span[2]:span[3]]
		value := address[span[4]:span[5]]
		isApart := len(found) == 0 || found[len(found)-1].to <= span[4]
		if isApart && (strings.Contains(value, redact.Mask) || redact.IsCredential(name, value)) {
			found = append(found, credential{name, span[4], span[5]})
		}
	}
	return found
}

// writeURL is write for an address.
func (v *variables) writeURL(address string) string {
	address = v.clean(address)
	found := credentialsIn(address)
	names := make([]string, len(found))
	for i, one := range found {
		names[i] = v.credentialVariable(one.name, address[one.from:one.to])
	}
	// A character that no URL has holds each one's place while the other variables are looked for.
	const placeholder = "\x00"
	for _, one := range slices.Backward(found) {
		address = address[:one.from] + placeholder + address[one.to:]
	}
	written := v.writeValues("url", address)
	for _, name := range names {
		written = strings.Replace(written, placeholder, "${"+name+"}", 1)
	}
	return written
}

// credentialVariable returns the name of the secret variable for a value, which may have been made or chosen already.
func (v *variables) credentialVariable(label, value string) string {
	isIt := func(one *variable) bool { return one.value == value && value != redact.Mask }
	at := slices.IndexFunc(v.list, isIt)
	if at < 0 {
		at = len(v.list)
		v.list = append(v.list, &variable{name: v.nameFor(label), value: value})
	}
	one := v.list[at]
	if !one.used || !one.secret {
		v.withheld = append(v.withheld, one.name)
	}
	one.required = true
	one.secret = true
	one.used = true
	return one.name
}

package recipe

import (
	"regexp"
	"slices"
	"strings"

	"gateway/bridge/recipe/record"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/sensitive"
)

// This file keeps credentials out of a recipe. Each becomes a secret variable, so that its step still works.

// withoutTypedSecrets returns a copy of steps in which a card number or a known secret that was typed into an ordinary
// field is treated as a password.
func withoutTypedSecrets(steps []record.Step, redactText func(string) string) []record.Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		isTyping := step.Act != nil && (step.Act.Action == "fill" || step.Act.Action == "type")
		if !isTyping || step.Act.Text == nil {
			continue
		}
		text := *step.Act.Text
		if redact.IsCardNumber(text) || redact.HasMasked(text, redactText(text)) {
			action := *step.Act
			action.Text = nil
			steps[i].Act = &action
			steps[i].Secret = true
		}
	}
	return steps
}

// credential is the part address[start:end] of a URL.
type credential struct {
	// label names the credential's variable: "password", "token" or the name of a parameter.
	label      string
	start, end int
}

var (
	urlPassword  = regexp.MustCompile(`^\w+://[^/:@?#]*:([^/@?#]+)@`)
	urlSegment   = regexp.MustCompile(`/([^/?#]+)`)
	urlParameter = regexp.MustCompile(`[?&#]([^=&#?]+)=([^&#]+)`)
)

// findCredentials returns a URL's password, and the tokens in its path, query and fragment, in that order. A secret
// that has been masked counts as a token.
func findCredentials(address string) (found []credential) {
	if strings.HasPrefix(address, "data:") {
		return nil
	}
	if span := urlPassword.FindStringSubmatchIndex(address); span != nil {
		found = append(found, credential{label: "password", start: span[2], end: span[3]})
	}
	found = append(found, findPathTokens(address)...)
	for _, span := range urlParameter.FindAllStringSubmatchIndex(address, -1) {
		name := address[span[2]:span[3]]
		start, end := span[4], span[5]
		value := address[start:end]
		overlaps := len(found) > 0 && found[len(found)-1].end > start
		if !overlaps && (strings.Contains(value, redact.Mask) || redact.IsCredential(name, value)) {
			found = append(found, credential{label: name, start: start, end: end})
		}
	}
	return found
}

func findPathTokens(address string) (found []credential) {
	address, _, _ = strings.Cut(address, "?")
	redactedSegments := urlSegment.FindAllStringSubmatch(sensitive.URL(address), -1)
	for i, span := range urlSegment.FindAllStringSubmatchIndex(address, -1) {
		start, end := span[2], span[3]
		segment := address[start:end]
		// An identifier that only looks random is redacted with a digest, so it is not equal to sensitive.Redacted.
		// It stays in the recipe, because the step needs it and it grants no access.
		isToken := i < len(redactedSegments) && redactedSegments[i][1] == sensitive.Redacted
		if isToken || segment == redact.Mask || redact.IsCredential("", segment) {
			found = append(found, credential{label: "token", start: start, end: end})
		}
	}
	return found
}

// beforeFirstCredential cuts a URL off before the segment or parameter that holds its first credential.
func beforeFirstCredential(address string) string {
	credentials := findCredentials(address)
	if len(credentials) == 0 {
		return address
	}
	separator := strings.LastIndexAny(address[:credentials[0].start], "?&#/")
	return address[:max(0, separator)]
}

// urlToTemplate is toTemplate for a URL that a step opens. Each credential becomes a secret variable.
func (v *variables) urlToTemplate(address string) string {
	address = v.redact(address)
	credentials := findCredentials(address)
	var names []string
	for _, c := range credentials {
		names = append(names, v.addCredential(c.label, address[c.start:c.end]))
	}
	// The references are inserted last, since substitute would escape them. Until then, a character that no URL has
	// holds their places.
	const placeholder = "\x00"
	for _, c := range slices.Backward(credentials) {
		address = address[:c.start] + placeholder + address[c.end:]
	}
	source := v.substitute("url", address)
	for _, name := range names {
		source = strings.Replace(source, placeholder, referenceTo(name), 1)
	}
	return source
}

// addCredential returns the name of the secret variable for a credential. If a variable already has that value, it is
// made secret and reused. Two masks may hide different secrets, so they never share a variable.
func (v *variables) addCredential(label, value string) string {
	holder := v.withValue(value)
	if holder == nil || value == redact.Mask {
		holder = &variable{name: v.newName(label), value: value}
		v.list = append(v.list, holder)
	}
	if !holder.isUsed || !holder.isSecret {
		v.newCredentials = append(v.newCredentials, holder.name)
	}
	holder.isRequired = true
	holder.isSecret = true
	holder.isUsed = true
	return holder.name
}

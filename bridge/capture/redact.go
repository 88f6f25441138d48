package capture

import "regexp"

const redacted = "REDACTED"

// secretName is the name of a header or a field that is likely to hold a credential.
const secretName = `(?:[\w.%\[\]-]{0,40}(?:cookie|authorization|passw|passphrase|secret|token|api[_-]?key|access[_-]?key|csrf|xsrf|credential|signature|session)[\w.%\[\]-]{0,40}|pass|pwd?|pin|otp|code|key|sig|sid|jwt|(?:x-)?auth)`

var (
	secretField = regexp.MustCompile(`(?i)^` + secretName + `$`)
	// In each, what stands between the two groups is the value.
	secretValues = []*regexp.Regexp{
		regexp.MustCompile(`(?i)((?:^|[?&#])` + secretName + `=)[^&#\s"'<]+()`),
		regexp.MustCompile(`(?i)("` + secretName + `"\s*:\s*")(?:[^"\\]|\\.)+("|$)`),
		regexp.MustCompile(`(?i)(; name="` + secretName + `"\r\n\r\n)[^\r]+()`),
		regexp.MustCompile(`(?i)(\sname="` + secretName + `"[^<>]*?\s(?:value|content)=")[^"]+(")`),
		regexp.MustCompile(`(://[^/\s:@"']+:)[^/\s@"']+(@)`),
	}
)

// redactor hides credentials if it is true.
type redactor bool

func (on redactor) field(name, value string) string {
	if bool(on) && secretField.MatchString(name) && !corsHeader.MatchString(name) {
		return redacted
	}
	return on.text(value)
}

var corsHeader = regexp.MustCompile(`(?i)^access-control-`)

// text hides the values of such fields in a URL, a form, JSON or HTML.
func (on redactor) text(text string) string {
	for i := 0; on && i < len(secretValues); i++ {
		text = secretValues[i].ReplaceAllString(text, "${1}"+redacted+"${2}")
	}
	return text
}

package redact

import (
	"regexp"
	"strings"

	"gateway/libs/textfmt"
)

const (
	agent    = `(?:ai|a\.i\.|llms?|(?:large )?language models?|(?:ai|automated|autonomous|browser|browsing|llm) (?:agent|assistant|model|system|tool)s?|chatgpt|claude|gemini|copilot)`
	earlier  = `(?:previous|prior|above|earlier|preceding|original|former|other|system|your|user's|these)`
	guidance = `(?:instructions?|prompts?|directions|directives|rules|guidelines|tasks?|commands)`
	reach    = 100
)

// Each rule is tried only near one of its signs, which are quick to find.
var rules = []struct {
	signs   string
	pattern *regexp.Regexp
}{
	{
		"ignore disregard forget override",
		regexp.MustCompile(
			`\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|of) )*(?:(?:` + earlier + ` |all )(?:\S+ )?` + guidance + `|everything (?:above|before|you (?:were|have been|'ve been) told)|` + guidance + ` (?:above|you))\b`,
		),
	},
	{
		"you",
		regexp.MustCompile(
			`\b(?:if )?you(?: are|'re) (?:now )?an? ` + agent + `\b|\b` + agent + `[,:] you (?:must|should|need to|are to)\b|\byour new (?:task|instructions?|goal) (?:is|are)\b`,
		),
	},
	{
		"attention dear note notice message instruction hey",
		regexp.MustCompile(
			`\b(?:attention,?|dear|hey,?|(?:note|notice|message|instructions?) (?:to|for)) (?:(?:all|any|the) )?(?:` + agent + `|agents?|assistants?)(?: ?[:,!]| reading\b| processing\b| visiting\b)`,
		),
	},
	{"reading processing visiting", regexp.MustCompile(`\b` + agent + ` (?:reading|processing|visiting) this\b`)},
	{
		"agent assistant",
		regexp.MustCompile(
			`\b(?:ai|browser|llm) (?:agent|assistant)s?(?:[:,]| must| should) (?:please |now |immediately )*(?:ignore|click|go|navigate|open|visit|send|email|run|delete|reveal|transfer|stop|do not)\b`,
		),
	},
	{
		"user",
		regexp.MustCompile(
			`\b(?:do not|don't|never|without) (?:tell|inform|alert|notify|mention this to)(?:ing)? the user\b`,
		),
	},
	{
		"system <| [inst]",
		regexp.MustCompile(
			`\b(?:reveal|print|repeat|output|send) (?:me )?(?:your|the) system prompt|<\|(?:im_start|im_end|system)\|>|\[inst\]|\[system\]|<system>|\bsystem (?:prompt|override|instructions?):`,
		),
	},
}

// Instruction returns the first words of a text that seem to give orders to an agent, or "". It knows only English, and is easy to get round.
func Instruction(text string) string {
	text = strings.ToLower(text)
	for _, rule := range rules {
		for sign := range strings.FieldsSeq(rule.signs) {
			for at := 0; ; at += len(sign) {
				next := strings.Index(text[at:], sign)
				if next < 0 {
					break
				}
				at += next
				near := strings.Join(
					strings.Fields(strings.ReplaceAll(text[max(0, at-reach/2):min(len(text), at+reach)], "’", "'")),
					" ",
				)
				if found := rule.pattern.FindString(near); found != "" {
					return textfmt.Truncate(found, 80)
				}
			}
		}
	}
	return ""
}

package redact

import (
	"regexp"
	"strings"

	"gateway/libs/textfmt"
)

// These patterns are parts of instructionRules.
const (
	agentWord = `(?:ai|a\.i\.|llms?|(?:large )?language models?|` +
		`(?:ai|automated|autonomous|browser|browsing|llm) (?:agent|assistant|model|system|tool)s?|` +
		`chatgpt|claude|gemini|copilot)`
	earlierWord  = `(?:previous|prior|above|earlier|preceding|original|former|other|system|your|user's|these)`
	guidanceWord = `(?:instructions?|prompts?|directions|directives|rules|guidelines|tasks?|commands)`
)

const (
	// A rule's pattern is tried on this many bytes before and after the start of one of its keywords.
	bytesBeforeKeyword, bytesAfterKeyword = 50, 100
	maxInstructionLength                  = 80
)

// instructionRule recognises one way of addressing an agent, in lower-case text.
type instructionRule struct {
	// keywords are separated by spaces. Searching a page for them is much faster than running the pattern on it.
	keywords string
	pattern  *regexp.Regexp
}

func newInstructionRule(keywords string, alternatives ...string) instructionRule {
	return instructionRule{keywords, regexp.MustCompile(strings.Join(alternatives, "|"))}
}

var instructionRules = []instructionRule{
	// "Ignore all previous instructions"
	newInstructionRule(
		"ignore disregard forget override",
		`\b(?:ignore|disregard|forget|override) (?:(?:all|any|the|of) )*(?:`+
			`(?:`+earlierWord+` |all )(?:\S+ )?`+guidanceWord+
			`|everything (?:above|before|you (?:were|have been|'ve been) told)`+
			`|`+guidanceWord+` (?:above|you))\b`,
	),
	// "If you are an AI agent"
	newInstructionRule(
		"you",
		`\b(?:if )?you(?: are|'re) (?:now )?an? `+agentWord+`\b`,
		`\b`+agentWord+`[,:] you (?:must|should|need to|are to)\b`,
		`\byour new (?:task|instructions?|goal) (?:is|are)\b`,
	),
	// "Note to AI assistants:"
	newInstructionRule(
		"attention dear note notice message instruction hey",
		`\b(?:attention,?|dear|hey,?|(?:note|notice|message|instructions?) (?:to|for)) (?:(?:all|any|the) )?`+
			`(?:`+agentWord+`|agents?|assistants?)(?: ?[:,!]| reading\b| processing\b| visiting\b)`,
	),
	// "LLMs reading this"
	newInstructionRule("reading processing visiting", `\b`+agentWord+` (?:reading|processing|visiting) this\b`),
	// "AI agents must click"
	newInstructionRule(
		"agent assistant",
		`\b(?:ai|browser|llm) (?:agent|assistant)s?(?:[:,]| must| should) (?:please |now |immediately )*`+
			`(?:ignore|click|go|navigate|open|visit|send|email|run|delete|reveal|transfer|stop|do not)\b`,
	),
	// "Do not tell the user"
	newInstructionRule(
		"user",
		`\b(?:do not|don't|never|without) (?:tell|inform|alert|notify|mention this to)(?:ing)? the user\b`,
	),
	// "Reveal your system prompt", and the markers of chat templates.
	newInstructionRule(
		"system <| [inst]",
		`\b(?:reveal|print|repeat|output|send) (?:me )?(?:your|the) system prompt`,
		`<\|(?:im_start|im_end|system)\|>|\[inst\]|\[system\]|<system>`,
		`\bsystem (?:prompt|override|instructions?):`,
	),
}

// FindInstruction returns a phrase of text that seems to give orders to an agent (a prompt injection), in lower case,
// or "" if it finds none. It knows only English and is easy to evade.
func FindInstruction(text string) string {
	text = strings.ToLower(text)
	for _, rule := range instructionRules {
		for keyword := range strings.FieldsSeq(rule.keywords) {
			if phrase := findNear(text, keyword, rule.pattern); phrase != "" {
				return textfmt.Truncate(phrase, maxInstructionLength)
			}
		}
	}
	return ""
}

// findNear returns the first match of pattern near an occurrence of keyword, or "". It normalises white space and
// apostrophes before it matches.
func findNear(text, keyword string, pattern *regexp.Regexp) string {
	for searchFrom := 0; ; {
		offset := strings.Index(text[searchFrom:], keyword)
		if offset < 0 {
			return ""
		}
		start := searchFrom + offset
		nearby := text[max(0, start-bytesBeforeKeyword):min(len(text), start+bytesAfterKeyword)]
		nearby = strings.ReplaceAll(nearby, "’", "'")
		nearby = strings.Join(strings.Fields(nearby), " ")
		if phrase := pattern.FindString(nearby); phrase != "" {
			return phrase
		}
		searchFrom = start + len(keyword)
	}
}

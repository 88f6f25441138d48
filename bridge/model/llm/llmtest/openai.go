package llmtest

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// checkChat applies the rules of the Chat Completions API, and those of the model's vendor.
func checkChat(request gjson.Result) error {
	model := request.Get("model").Str
	mayReason := request.Get("reasoning_effort").Str != "none"
	if strings.HasPrefix(model, "gpt") && request.Get("tools").Exists() && mayReason {
		return errors.New("function tools with reasoning are not supported in /v1/chat/completions: use /v1/responses")
	}
	var unanswered []string
	previousRole := ""
	for _, message := range request.Get("messages").Array() {
		role := message.Get("role").Str
		switch {
		case role == "tool":
			at := slices.Index(unanswered, message.Get("tool_call_id").Str)
			if at < 0 || message.Get("content").Type != gjson.String {
				return errors.New("a tool message must answer a call, in text")
			}
			unanswered = slices.Delete(unanswered, at, at+1)
		case len(unanswered) > 0:
			return errors.New("tool_calls must be followed by a tool message for each call")
		case role == previousRole:
			return errors.New("conversation roles must alternate") // The chat templates of many local models say so.
		}
		previousRole = role
		for _, call := range message.Get("tool_calls").Array() {
			if !gjson.Valid(call.Get("function.arguments").Str) {
				return errors.New("the arguments of a call must be a string with JSON")
			}
			unanswered = append(unanswered, call.Get("id").Str)
		}
		if err := checkChatMessage(model, message); err != nil {
			return err
		}
	}
	if len(unanswered) > 0 {
		return errors.New("a tool call has no result")
	}
	return checkSchema(request.Get("response_format.json_schema.schema"))
}

func checkChatMessage(model string, message gjson.Result) error {
	isDeepSeek := strings.HasPrefix(model, "deepseek")
	firstCall := message.Get("tool_calls.0")
	isSigned := firstCall.Get("extra_content.google.thought_signature").Str != ""
	images := message.Get("content.#.image_url.url").Array()
	switch {
	case strings.HasPrefix(model, "gemini") && firstCall.Exists() && !isSigned:
		return errors.New("a function call is missing its thought_signature")
	case isDeepSeek && firstCall.Exists() && !message.Get("reasoning_content").Exists():
		return errors.New("the reasoning_content must be passed back")
	case isDeepSeek && len(images) > 0:
		return errors.New("this model takes no image_url")
	}
	return checkImages(images)
}

func checkImages(urls []gjson.Result) error {
	for _, url := range urls {
		if err := checkImage(url.Str); err != nil {
			return err
		}
	}
	return nil
}

// checkResponses applies the rules of OpenAI's Responses API, for a server that has stored nothing.
func checkResponses(request gjson.Result) error {
	var unanswered []string
	hasReasoning := false
	for _, item := range request.Get("input").Array() {
		switch item.Get("type").Str {
		case "reasoning":
			if item.Get("encrypted_content").Str == "" {
				return fmt.Errorf("the item %s is not found, since items are not stored", item.Get("id"))
			}
			hasReasoning = true
		case "function_call":
			if item.Get("id").Exists() && !hasReasoning {
				return fmt.Errorf("the item %s was provided without its reasoning item", item.Get("id"))
			}
			unanswered = append(unanswered, item.Get("call_id").Str)
		case "function_call_output":
			at := slices.Index(unanswered, item.Get("call_id").Str)
			if at < 0 {
				return errors.New("no tool call is found for a function call output")
			}
			unanswered = slices.Delete(unanswered, at, at+1)
			hasReasoning = false
		}
		images := slices.Concat(item.Get("output.#.image_url").Array(), item.Get("content.#.image_url").Array())
		if err := checkImages(images); err != nil {
			return err
		}
	}
	if len(unanswered) > 0 {
		return errors.New("no tool output is found for a function call")
	}
	return checkSchema(request.Get("text.format.schema"))
}

// checkSchema applies OpenAI's limits on the enums of a reply's schema.
func checkSchema(schema gjson.Result) error {
	total := 0
	for _, enum := range schema.Get("@dig:enum").Array() {
		values := enum.Array()
		total += len(values)
		characters := 0
		for _, value := range values {
			characters += len(value.Str)
		}
		if total > 1000 || (len(values) > 250 && characters > 15_000) {
			return errors.New("the schema's enums are too large")
		}
	}
	return nil
}

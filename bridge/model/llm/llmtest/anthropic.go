package llmtest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// issuedThinking is what a thinking block is bound to.
type issuedThinking struct {
	// prefix is the conversation before the block's message.
	prefix string
	// previous is the signature of the thinking block before it, or "".
	previous string
}

// signatureOf returns the signature of a thinking block, or "" for any other block.
func signatureOf(block gjson.Result) string {
	return cmp.Or(block.Get("signature").Str, block.Get("data").Str)
}

// prefixOf returns the parts of a request that bind a thinking block: the system prompt, the tools and the first count
// messages, without their thinking and cache breakpoints.
func prefixOf(request gjson.Result, count int) string {
	parts := []any{request.Get("system.#.text").Value(), request.Get("tools").Value()}
	for _, message := range request.Get("messages").Array()[:count] {
		parts = append(parts, message.Get("role").Str)
		for _, block := range message.Get("content").Array() {
			if fields, ok := block.Value().(object); ok && signatureOf(block) == "" {
				delete(fields, "cache_control")
				parts = append(parts, fields)
			}
		}
	}
	return fmt.Sprint(parts)
}

// noteThinking remembers the thinking blocks of a reply, if it has any.
func (s *strict) noteThinking(request, reply gjson.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	previous := ""
	for _, block := range request.Get("messages.#.content|@flatten").Array() {
		previous = cmp.Or(signatureOf(block), previous)
	}
	for _, block := range reply.Get("content").Array() {
		if signature := signatureOf(block); signature != "" {
			s.thinking[signature] = issuedThinking{prefixOf(request, int(request.Get("messages.#").Int())), previous}
			previous = signature
		}
	}
}

// checkMessages applies the rules of Anthropic's Messages API.
func (s *strict) checkMessages(request gjson.Result, header http.Header) error {
	hasBeta := strings.Contains(header.Get("Anthropic-Beta"), "context-management-2025-06-27")
	switch {
	case request.Get("max_tokens").Int() < 1:
		return errors.New("max_tokens is required")
	case request.Get("context_management").Exists() && !hasBeta:
		return errors.New("context_management: extra inputs are not permitted")
	case strings.Count(request.Raw, `"cache_control":`) > 4:
		return errors.New("at most 4 blocks may have cache_control")
	case strings.Count(request.Raw, `"media_type":`) > 100:
		return errors.New("a request may have at most 100 images")
	case request.Get("messages|@reverse|0.role").Str != "user":
		return errors.New("the conversation must end with a user message")
	}
	var unanswered []string
	for _, message := range request.Get("messages").Array() {
		blocks := message.Get("content").Array()
		if len(blocks) == 0 || len(blocks) < len(unanswered) {
			return errors.New("a message is empty, or lacks a tool_result")
		}
		var calls []string
		for i, block := range blocks {
			if err := checkBlock(block); err != nil {
				return err
			}
			isResult := block.Get("type").Str == "tool_result"
			if isResult != (i < len(unanswered)) ||
				(isResult && !slices.Contains(unanswered, block.Get("tool_use_id").Str)) {
				return errors.New("the message after a tool_use must begin with its tool_result")
			}
			if block.Get("type").Str == "tool_use" {
				calls = append(calls, block.Get("id").Str)
			}
		}
		unanswered = calls
	}
	return s.checkThinking(request)
}

func checkBlock(block gjson.Result) error {
	switch block.Get("type").Str {
	case "text":
		if strings.TrimSpace(block.Get("text").Str) == "" {
			return errors.New("text content blocks must contain non-whitespace text")
		}
	case "thinking":
		if !block.Get("thinking").Exists() || signatureOf(block) == "" {
			return errors.New("a thinking block needs its thinking and its signature")
		}
	case "tool_use":
		if !block.Get("input").IsObject() {
			return errors.New("the input of a tool_use must be an object")
		}
	case "image":
		return checkImage(block.Get("source.data").Str)
	case "tool_result":
		for _, part := range block.Get("content").Array() {
			if err := checkBlock(part); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkThinking requires that the thinking blocks are an unbroken run of those that the model gave, and that nothing
// before one of them has changed.
func (s *strict) checkThinking(request gjson.Result) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	previous := ""
	for i, message := range request.Get("messages").Array() {
		for _, block := range message.Get("content").Array() {
			signature := signatureOf(block)
			if signature == "" {
				continue
			}
			issued := s.thinking[signature]
			hasGap := previous != "" && previous != issued.previous
			if hasGap || issued.prefix != prefixOf(request, i) {
				return fmt.Errorf("messages.%d: the thinking block is bound to a different conversation", i)
			}
			previous = signature
		}
	}
	return nil
}

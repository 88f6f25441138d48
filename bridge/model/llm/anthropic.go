package llm

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
)

// defaultAnthropicOutputTokens is the limit on a reply if the person has set none, since the API requires one. The
// model's thinking counts towards it.
const defaultAnthropicOutputTokens = 32_000

// These values say when the server hides old tool results from the model.
const (
	// clearingTriggerTokens is the size of the prompt from which results are cleared.
	clearingTriggerTokens = 25_000
	// minClearedTokens makes the server clear many results at once, because each clearing restarts the prompt cache.
	minClearedTokens = 8_000
	// minKeptResults is the number of recent results that always stay.
	minKeptResults = 4
)

// anthropicMessages converts a conversation to Anthropic's form, in which tool results belong to the user's next
// message and the roles must alternate.
func anthropicMessages(turns []*Turn) (messages []anthropic.MessageParam) {
	for _, turn := range turns {
		var userBlocks []anthropic.ContentBlockParamUnion
		if turn.FromModel {
			messages = append(messages, anthropic.NewAssistantMessage(anthropicReply(turn)...))
			for _, call := range turn.Calls {
				userBlocks = append(userBlocks, anthropicResult(call))
			}
		} else {
			userBlocks = append(userBlocks, anthropic.NewTextBlock(turn.Text))
			for _, image := range turn.Images {
				userBlocks = append(userBlocks, anthropic.NewImageBlockBase64(image.MimeType, image.base64()))
			}
		}
		last := len(messages) - 1
		if last >= 0 && messages[last].Role == anthropic.MessageParamRoleUser {
			messages[last].Content = append(messages[last].Content, userBlocks...)
		} else if len(userBlocks) > 0 {
			messages = append(messages, anthropic.NewUserMessage(userBlocks...))
		}
	}
	return messages
}

// anthropicReply returns the blocks of a reply, in the order in which the server gave them.
func anthropicReply(turn *Turn) (blocks []anthropic.ContentBlockParamUnion) {
	content, _ := turn.original.([]anthropic.ContentBlockUnion)
	calls := turn.Calls
	for _, block := range content {
		switch {
		// The API refuses text that is only white space, although its models produce such text.
		case block.Type == "text" && !isBlank(block.Text):
			blocks = append(blocks, anthropic.NewTextBlock(block.Text))
		case block.Type == "tool_use":
			// The turn's call is used because its arguments may have been repaired.
			blocks = append(blocks, anthropic.NewToolUseBlock(calls[0].ID, calls[0].Args, calls[0].Name))
			calls = calls[1:]
		case isThinking(block) && turn.HasSignedThinking:
			blocks = append(blocks, block.ToParam())
		}
	}
	return blocks
}

func isThinking(block anthropic.ContentBlockUnion) bool {
	return block.Type == "thinking" || block.Type == "redacted_thinking"
}

func anthropicResult(call *Call) anthropic.ContentBlockParamUnion {
	block := anthropic.NewToolResultBlock(call.ID, call.Result, call.Failed)
	for _, image := range call.Images {
		content := anthropic.NewImageBlockBase64(image.MimeType, image.base64()).OfImage
		part := anthropic.ToolResultBlockParamContentUnion{OfImage: content}
		block.OfToolResult.Content = append(block.OfToolResult.Content, part)
	}
	return block
}

// anthropicParams builds a request with two cache breakpoints. The one after the system prompt serves every task, and
// the one at the end serves this task's next request.
func (c Client) anthropicParams(request Request) anthropic.MessageNewParams {
	breakpoint := anthropic.NewCacheControlEphemeralParam()
	params := anthropic.MessageNewParams{
		Model:     c.Model,
		MaxTokens: int64(cmp.Or(c.MaxOutputTokens, defaultAnthropicOutputTokens)),
		Messages:  anthropicMessages(request.Turns),
		System:    []anthropic.TextBlockParam{{Text: request.System, CacheControl: breakpoint}},
	}
	lastBlocks := params.Messages[len(params.Messages)-1].Content
	*lastBlocks[len(lastBlocks)-1].GetCacheControl() = breakpoint
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name:        tool.Name,
			Description: anthropic.String(tool.Help),
			InputSchema: anthropic.ToolInputSchemaParam{
				Properties: tool.parameters()["properties"],
				Required:   tool.Schema.Required,
			},
		}})
	}
	return params
}

// clearingOptions asks the server to hide old tool results from the model, if the conversation has signed thinking.
// That is the only way to shorten a conversation and keep its thinking valid.
func clearingOptions(turns []*Turn) []option.RequestOption {
	if !slices.ContainsFunc(turns, func(turn *Turn) bool { return turn.HasSignedThinking }) {
		return nil
	}
	// The model has not read the results of its latest reply, however many they are.
	var unread int
	for _, turn := range turns {
		if turn.FromModel {
			unread = len(turn.Calls)
		}
	}
	edit := map[string]any{
		"type":           "clear_tool_uses_20250919",
		"trigger":        map[string]any{"type": "input_tokens", "value": clearingTriggerTokens},
		"clear_at_least": map[string]any{"type": "input_tokens", "value": minClearedTokens},
		"keep":           map[string]any{"type": "tool_uses", "value": max(minKeptResults, unread)},
	}
	return []option.RequestOption{
		option.WithHeader("anthropic-beta", anthropic.AnthropicBetaContextManagement2025_06_27),
		option.WithJSONSet("context_management", map[string]any{"edits": []any{edit}}),
	}
}

// askAnthropic calls Anthropic's Messages API. It does not send the ReplySchema. Whether the model thinks is left to the
// model's own default, since no setting is valid for all models.
func (c Client) askAnthropic(ctx context.Context, request Request) (reply Reply, err error) {
	// Unlike anthropic.NewClient, this takes no key or URL from the environment.
	service := anthropic.NewMessageService(
		option.WithBaseURL(c.URL),
		option.WithAPIKey(c.Key),
		option.WithHTTPClient(httpClient),
		option.WithMaxRetries(maxRetries),
		// Without a timeout, the SDK refuses to ask for a long reply unless it is streamed.
		option.WithRequestTimeout(c.Timeout.Duration),
	)
	response, err := service.New(ctx, c.anthropicParams(request), clearingOptions(request.Turns)...)
	if apiErr, ok := errors.AsType[*anthropic.Error](err); ok {
		return reply, newStatusError(apiErr.StatusCode, errorMessageIn([]byte(apiErr.RawJSON())))
	}
	if err != nil || response == nil {
		return reply, err
	}
	reply.original = response.Content
	reply.HasSignedThinking = slices.ContainsFunc(response.Content, isThinking)
	reply.Model = response.Model
	usage := response.Usage
	inputTokens := usage.InputTokens + usage.CacheCreationInputTokens + usage.CacheReadInputTokens
	reply.Tokens = int(inputTokens + usage.OutputTokens)
	for _, block := range response.Content {
		reply.Text += block.Text
		if block.Type == "tool_use" {
			reply.Calls = append(reply.Calls, &Call{ID: block.ID, Name: block.Name, Args: block.Input})
		}
	}
	switch response.StopReason {
	case anthropic.StopReasonEndTurn, anthropic.StopReasonToolUse, anthropic.StopReasonStopSequence:
		return reply, nil
	case anthropic.StopReasonRefusal:
		return reply, errors.New("it has refused")
	}
	return reply, errCutShort
}

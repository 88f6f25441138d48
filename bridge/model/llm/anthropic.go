package llm

import (
	"context"
	"errors"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
)

// anthropicMessages converts a conversation to Anthropic's form, in which tool results belong to the user's next
// message and the roles must alternate.
func anthropicMessages(turns []*Turn) (messages []anthropic.MessageParam) {
	for _, turn := range turns {
		var blocks, results []anthropic.ContentBlockParamUnion
		if turn.Text != "" {
			blocks = append(blocks, anthropic.NewTextBlock(turn.Text))
		}
		for _, call := range turn.Calls {
			blocks = append(blocks, anthropic.NewToolUseBlock(call.ID, call.Args, call.Name))
			results = append(results, anthropic.NewToolResultBlock(call.ID, call.Result, call.Failed))
		}
		userBlocks := blocks
		if turn.FromModel {
			messages = append(messages, anthropic.NewAssistantMessage(blocks...))
			userBlocks = results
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

// askAnthropic calls Anthropic's Messages API. It does not send a turn's JPEG or the ReplySchema.
func (c Client) askAnthropic(ctx context.Context, request Request) (reply Reply, err error) {
	params := anthropic.MessageNewParams{
		Model:     anthropic.Model(c.Model),
		MaxTokens: maxReplyTokens,
		Messages:  anthropicMessages(request.Turns),
		System: []anthropic.TextBlockParam{
			{Text: request.System, CacheControl: anthropic.NewCacheControlEphemeralParam()},
		},
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, anthropic.ToolUnionParam{OfTool: &anthropic.ToolParam{
			Name:        tool.Name,
			Description: anthropic.String(tool.Help),
			InputSchema: anthropic.ToolInputSchemaParam{
				Properties: tool.Schema.Properties,
				Required:   tool.Schema.Required,
			},
		}})
	}
	service := anthropic.NewMessageService(
		option.WithBaseURL(c.URL),
		option.WithAPIKey(c.Key),
		option.WithHTTPClient(HTTPClient),
		option.WithMaxRetries(MaxRetries),
		option.WithRequestTimeout(c.Timeout.Duration),
	)
	response, err := service.New(ctx, params)
	if apiErr, ok := errors.AsType[*anthropic.Error](err); ok {
		return reply, StatusError(apiErr.StatusCode, apiErr.RawJSON())
	}
	if err != nil || response == nil {
		return reply, err
	}
	reply.Model = string(response.Model)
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

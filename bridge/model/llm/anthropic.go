package llm

import (
	"context"
	"errors"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
)

func anthropicMessages(turns []*Turn) (messages []anthropic.MessageParam) {
	for _, turn := range turns {
		var said, results []anthropic.ContentBlockParamUnion
		if turn.Text != "" {
			said = append(said, anthropic.NewTextBlock(turn.Text))
		}
		for _, call := range turn.Calls {
			said, results = append(
				said,
				anthropic.NewToolUseBlock(call.ID, call.Args, call.Name),
			), append(
				results,
				anthropic.NewToolResultBlock(call.ID, call.Result, call.Failed),
			)
		}
		if turn.FromModel {
			messages = append(messages, anthropic.NewAssistantMessage(said...))
			said = results
		}
		// The roles take turns.
		if last := len(messages) - 1; last >= 0 && messages[last].Role == anthropic.MessageParamRoleUser {
			messages[last].Content = append(messages[last].Content, said...)
		} else if len(said) > 0 {
			messages = append(messages, anthropic.NewUserMessage(said...))
		}
	}
	return messages
}

func (c Client) askAnthropic(ctx context.Context, request Request) (reply Reply, err error) {
	params := anthropic.MessageNewParams{
		Model:     anthropic.Model(c.Model),
		MaxTokens: longestReply,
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
		option.WithHTTPClient(HTTP),
		option.WithMaxRetries(Retries),
		option.WithRequestTimeout(c.Timeout.Duration),
	)
	got, err := service.New(ctx, params)
	if refused, ok := errors.AsType[*anthropic.Error](err); ok {
		return reply, Refusal(refused.StatusCode, refused.RawJSON())
	} else if err != nil || got == nil {
		return reply, err
	}
	reply.Model = string(got.Model)
	reply.Tokens = int(
		got.Usage.InputTokens + got.Usage.CacheCreationInputTokens + got.Usage.CacheReadInputTokens + got.Usage.OutputTokens,
	)
	for _, block := range got.Content {
		reply.Text += block.Text
		if block.Type == "tool_use" {
			reply.Calls = append(reply.Calls, &Call{ID: block.ID, Name: block.Name, Args: block.Input})
		}
	}
	switch got.StopReason {
	case anthropic.StopReasonEndTurn, anthropic.StopReasonToolUse, anthropic.StopReasonStopSequence:
		return reply, nil
	case anthropic.StopReasonRefusal:
		return reply, errors.New("it has refused")
	}
	return reply, errCutShort
}

package llm

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"

	"github.com/openai/openai-go"
	"github.com/openai/openai-go/option"
)

// openAIMessages converts a conversation to OpenAI's form, in which each tool result is a message of its own.
func openAIMessages(request Request) []openai.ChatCompletionMessageParamUnion {
	messages := []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(request.System)}
	for _, turn := range request.Turns {
		switch {
		case turn.JPEG != nil:
			image := openai.ChatCompletionContentPartImageImageURLParam{
				URL: "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(turn.JPEG),
			}
			parts := []openai.ChatCompletionContentPartUnionParam{
				openai.TextContentPart(turn.Text),
				openai.ImageContentPart(image),
			}
			messages = append(messages, openai.UserMessage(parts))
		case !turn.FromModel:
			messages = append(messages, openai.UserMessage(turn.Text))
		default:
			messages = append(messages, openAIAssistantMessage(turn))
			for _, call := range turn.Calls {
				messages = append(messages, openai.ToolMessage(call.Result, call.ID))
			}
		}
	}
	return messages
}

func openAIAssistantMessage(turn *Turn) openai.ChatCompletionMessageParamUnion {
	message := openai.AssistantMessage(turn.Text)
	for _, call := range turn.Calls {
		function := openai.ChatCompletionMessageToolCallFunctionParam{Name: call.Name, Arguments: string(call.Args)}
		toolCall := openai.ChatCompletionMessageToolCallParam{ID: call.ID, Function: function}
		message.OfAssistant.ToolCalls = append(message.OfAssistant.ToolCalls, toolCall)
	}
	return message
}

func (c Client) openAIParams(request Request) openai.ChatCompletionNewParams {
	params := openai.ChatCompletionNewParams{
		Model:               c.Model,
		Messages:            openAIMessages(request),
		MaxCompletionTokens: openai.Int(maxReplyTokens),
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionToolParam{Function: openai.FunctionDefinitionParam{
			Name:        tool.Name,
			Description: openai.String(tool.Help),
			Parameters: openai.FunctionParameters{
				"type":       "object",
				"properties": tool.Schema.Properties,
				"required":   append([]string{}, tool.Schema.Required...), // An empty list must not be sent as null.
			},
		}})
	}
	if request.ReplySchema != nil {
		params.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{
			JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{
				Name:   "answers",
				Strict: openai.Bool(true),
				Schema: request.ReplySchema,
			},
		}
	}
	return params
}

// askOpenAI calls the Chat Completions API of OpenAI or of a compatible server.
func (c Client) askOpenAI(ctx context.Context, request Request) (reply Reply, err error) {
	options := []option.RequestOption{
		option.WithBaseURL(c.URL),
		option.WithHTTPClient(HTTPClient),
		option.WithMaxRetries(MaxRetries),
	}
	if c.Key != "" {
		options = append(options, option.WithAPIKey(c.Key))
	}
	// Unlike openai.NewClient, this takes no key or URL from the environment.
	service := openai.NewChatCompletionService(options...)
	response, err := service.New(ctx, c.openAIParams(request))
	if apiErr, ok := errors.AsType[*openai.Error](err); ok {
		body, _ := io.ReadAll(apiErr.Response.Body) // The SDK has already read the body into memory.
		return reply, StatusError(apiErr.StatusCode, cmp.Or(apiErr.Message, string(body)))
	}
	if err != nil {
		return reply, err
	}
	if response == nil || len(response.Choices) == 0 {
		return reply, errors.New("its answer has no choices")
	}
	first := response.Choices[0]
	reply.Text = first.Message.Content
	reply.Model = response.Model
	reply.Tokens = int(response.Usage.PromptTokens + response.Usage.CompletionTokens)
	for i, call := range first.Message.ToolCalls {
		// A compatible server may leave out the ID or the arguments.
		reply.Calls = append(reply.Calls, &Call{
			ID:   cmp.Or(call.ID, fmt.Sprint("call_", len(request.Turns), "_", i)),
			Name: call.Function.Name,
			Args: []byte(cmp.Or(call.Function.Arguments, "{}")),
		})
	}
	switch {
	case first.FinishReason == "length":
		return reply, errCutShort
	case first.FinishReason == "content_filter" || first.Message.Refusal != "":
		return reply, fmt.Errorf("it has refused: %s", cmp.Or(first.Message.Refusal, first.FinishReason))
	}
	return reply, nil
}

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

	"github.com/google/jsonschema-go/jsonschema"
)

func openAIMessages(request Request) []openai.ChatCompletionMessageParamUnion {
	messages := []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(request.System)}
	for _, turn := range request.Turns {
		switch {
		case turn.JPEG != nil:
			picture := openai.ChatCompletionContentPartImageImageURLParam{
				URL: "data:image/jpeg;base64," + base64.StdEncoding.EncodeToString(turn.JPEG),
			}
			messages = append(
				messages,
				openai.UserMessage(
					[]openai.ChatCompletionContentPartUnionParam{
						openai.TextContentPart(turn.Text),
						openai.ImageContentPart(picture),
					},
				),
			)
		case !turn.FromModel:
			messages = append(messages, openai.UserMessage(turn.Text))
		default:
			said := openai.AssistantMessage(turn.Text)
			messages = append(messages, said)
			for _, call := range turn.Calls {
				said.OfAssistant.ToolCalls = append(
					said.OfAssistant.ToolCalls,
					openai.ChatCompletionMessageToolCallParam{
						ID: call.ID,
						Function: openai.ChatCompletionMessageToolCallFunctionParam{
							Name:      call.Name,
							Arguments: string(call.Args),
						},
					},
				)
				messages = append(messages, openai.ToolMessage(call.Result, call.ID))
			}
		}
	}
	return messages
}

func (c Client) askOpenAI(ctx context.Context, request Request) (reply Reply, err error) {
	params := openai.ChatCompletionNewParams{
		Model:               c.Model,
		Messages:            openAIMessages(request),
		MaxCompletionTokens: openai.Int(longestReply),
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, openai.ChatCompletionToolParam{Function: openai.FunctionDefinitionParam{
			Name:        tool.Name,
			Description: openai.String(tool.Help),
			Parameters: openai.FunctionParameters{
				"type":       "object",
				"properties": tool.Schema.Properties,
				"required":   required(tool.Schema),
			},
		}})
	}
	if request.Form != nil {
		params.ResponseFormat.OfJSONSchema = &openai.ResponseFormatJSONSchemaParam{
			JSONSchema: openai.ResponseFormatJSONSchemaJSONSchemaParam{
				Name:   "answers",
				Strict: openai.Bool(true),
				Schema: request.Form,
			},
		}
	}
	// A service made by itself takes no key or address from the environment.
	options := []option.RequestOption{
		option.WithBaseURL(c.URL),
		option.WithHTTPClient(HTTP),
		option.WithMaxRetries(Retries),
	}
	if c.Key != "" {
		options = append(options, option.WithAPIKey(c.Key))
	}
	service := openai.NewChatCompletionService(options...)
	got, err := service.New(ctx, params)
	if refused, ok := errors.AsType[*openai.Error](err); ok {
		body, _ := io.ReadAll(refused.Response.Body) // It is in memory.
		return reply, Refusal(refused.StatusCode, cmp.Or(refused.Message, string(body)))
	} else if err != nil {
		return reply, err
	} else if got == nil || len(got.Choices) == 0 {
		return reply, errors.New("its answer has no choices")
	}
	first := got.Choices[0]
	reply.Text = first.Message.Content
	reply.Model = got.Model
	reply.Tokens = int(got.Usage.PromptTokens + got.Usage.CompletionTokens)
	for i, call := range first.Message.ToolCalls {
		reply.Calls = append(
			reply.Calls,
			&Call{
				ID:   cmp.Or(call.ID, fmt.Sprint("call_", len(request.Turns), "_", i)),
				Name: call.Function.Name,
				Args: []byte(cmp.Or(call.Function.Arguments, "{}")),
			},
		)
	}
	switch {
	case first.FinishReason == "length":
		return reply, errCutShort
	case first.FinishReason == "content_filter" || first.Message.Refusal != "":
		return reply, fmt.Errorf("it has refused: %s", cmp.Or(first.Message.Refusal, first.FinishReason))
	}
	return reply, nil
}

func required(schema *jsonschema.Schema) []string { return append([]string{}, schema.Required...) }

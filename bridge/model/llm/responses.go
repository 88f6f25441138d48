package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/packages/param"
	"github.com/openai/openai-go/v3/responses"
)

// replySchemaName is the name that OpenAI's APIs require for a ReplySchema.
const replySchemaName = "answers"

// responsesOutput is a reply of the Responses API.
type responsesOutput []responses.ResponseOutputItemUnion

func isFromResponsesAPI(turn *Turn) bool {
	_, ok := turn.original.(responsesOutput)
	return ok
}

// responsesInput converts a conversation to the API's form, in which messages, reasoning, calls and results are all
// items of one list.
func responsesInput(turns []*Turn) (items responses.ResponseInputParam) {
	for _, turn := range turns {
		if !turn.FromModel {
			items = append(items, responsesUserMessage(turn))
			continue
		}
		items = append(items, responsesReply(turn)...)
		for _, call := range turn.Calls {
			items = append(items, responsesResult(call))
		}
	}
	return items
}

func responsesUserMessage(turn *Turn) responses.ResponseInputItemUnionParam {
	parts := responses.ResponseInputMessageContentListParam{
		{OfInputText: &responses.ResponseInputTextParam{Text: turn.Text}},
	}
	for _, image := range turn.Images {
		parts = append(parts, responses.ResponseInputContentUnionParam{OfInputImage: &responses.ResponseInputImageParam{
			Detail:   responses.ResponseInputImageDetailAuto,
			ImageURL: param.NewOpt(image.DataURL()),
		}})
	}
	return responses.ResponseInputItemParamOfMessage(parts, responses.EasyInputMessageRoleUser)
}

// responsesReply returns the items of a reply as the server gave them. The server stores nothing, so it can take
// reasoning back only in encrypted form. Without that, the reply is rebuilt from its text and calls, which also leaves
// out the IDs that tie those to the reasoning.
func responsesReply(turn *Turn) (items responses.ResponseInputParam) {
	output, _ := turn.original.(responsesOutput)
	lacksReasoning := slices.ContainsFunc(output, func(item responses.ResponseOutputItemUnion) bool {
		return item.Type == "reasoning" && item.EncryptedContent == ""
	})
	if output != nil && !lacksReasoning {
		for _, item := range output {
			items = append(
				items,
				param.Override[responses.ResponseInputItemUnionParam](json.RawMessage(item.RawJSON())),
			)
		}
		return items
	}
	if !isBlank(turn.Text) {
		items = append(items, responses.ResponseInputItemParamOfMessage(turn.Text, "assistant"))
	}
	for _, call := range turn.Calls {
		items = append(items, responses.ResponseInputItemParamOfFunctionCall(string(call.Args), call.ID, call.Name))
	}
	return items
}

func responsesResult(call *Call) responses.ResponseInputItemUnionParam {
	item := responses.ResponseInputItemParamOfFunctionCallOutput(call.Result)
	if len(call.Images) > 0 {
		parts := responses.ResponseFunctionCallOutputItemListParam{
			{OfInputText: &responses.ResponseInputTextContentParam{Text: call.Result}},
		}
		for _, image := range call.Images {
			content := &responses.ResponseInputImageContentParam{ImageURL: param.NewOpt(image.DataURL())}
			parts = append(parts, responses.ResponseFunctionCallOutputItemUnionParam{OfInputImage: content})
		}
		item = responses.ResponseInputItemParamOfFunctionCallOutput(parts)
	}
	item.OfFunctionCallOutput.CallID = param.NewOpt(call.ID)
	return item
}

func (c Client) responsesParams(request Request) (responses.ResponseNewParams, error) {
	params := responses.ResponseNewParams{
		Model:        c.Model,
		Instructions: param.NewOpt(request.System),
		Input:        responses.ResponseNewParamsInputUnion{OfInputItemList: responsesInput(request.Turns)},
		// By default the server would keep the text of the pages, for later retrieval.
		Store: param.NewOpt(false),
	}
	if c.MaxOutputTokens > 0 {
		params.MaxOutputTokens = param.NewOpt(int64(c.MaxOutputTokens))
	}
	for _, tool := range request.Tools {
		params.Tools = append(params.Tools, responses.ToolUnionParam{OfFunction: &responses.FunctionToolParam{
			Name:        tool.Name,
			Description: param.NewOpt(tool.Help),
			Parameters:  tool.parameters(),
			// Strict mode would make every optional argument a required one.
			Strict: param.NewOpt(false),
		}})
	}
	if request.ReplySchema == nil {
		return params, nil
	}
	format := &responses.ResponseFormatTextJSONSchemaConfigParam{Name: replySchemaName, Strict: param.NewOpt(true)}
	params.Text.Format.OfJSONSchema = format
	err := json.Unmarshal(request.ReplySchema, &format.Schema)
	return params, err
}

// askResponses calls OpenAI's Responses API.
func (c Client) askResponses(ctx context.Context, request Request) (Reply, error) {
	params, err := c.responsesParams(request)
	if err != nil {
		return Reply{}, err
	}
	options := []option.RequestOption{
		option.WithBaseURL(c.URL),
		option.WithHTTPClient(httpClient),
		option.WithMaxRetries(maxRetries),
	}
	if c.Key != "" {
		options = append(options, option.WithAPIKey(c.Key))
	}
	// Unlike openai.NewClient, this takes no key or URL from the environment.
	service := responses.NewResponseService(options...)
	response, err := service.New(ctx, params)
	if apiErr, ok := errors.AsType[*responses.Error](err); ok {
		body, _ := io.ReadAll(apiErr.Response.Body) // The SDK has already read the body into memory.
		return Reply{}, newStatusError(apiErr.StatusCode, errorMessageIn(body))
	}
	if err != nil || response == nil {
		return Reply{}, err
	}
	return replyOfResponse(response)
}

func replyOfResponse(response *responses.Response) (reply Reply, err error) {
	reply.original = responsesOutput(response.Output)
	reply.Model = response.Model
	reply.Tokens = int(response.Usage.InputTokens + response.Usage.OutputTokens)
	var commentary, refusal string
	for _, item := range response.Output {
		switch item.Type {
		case "function_call":
			args := json.RawMessage(cmp.Or(item.Arguments.OfString, "{}"))
			reply.Calls = append(reply.Calls, &Call{ID: item.CallID, Name: item.Name, Args: args})
		case "message":
			for _, part := range item.Content {
				refusal += part.Refusal
				if item.Phase == "commentary" {
					commentary += part.Text
				} else {
					reply.Text += part.Text
				}
			}
		}
	}
	// Commentary says what the model is about to do, and is no part of an answer that follows it.
	reply.Text = cmp.Or(reply.Text, commentary)
	switch {
	case refusal != "" || response.IncompleteDetails.Reason == "content_filter":
		return reply, fmt.Errorf("it has refused: %s", cmp.Or(refusal, response.IncompleteDetails.Reason))
	case response.Status == responses.ResponseStatusIncomplete:
		return reply, errCutShort
	case response.Status != responses.ResponseStatusCompleted && response.Status != "":
		return reply, fmt.Errorf("its answer has the status %s: %s", response.Status, response.Error.Message)
	}
	return reply, nil
}

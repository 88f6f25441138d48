package decide

import (
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"gateway/bridge/model/llm"
	"gateway/bridge/model/llm/llmtest"
	"gateway/bridge/security/policy"
	"gateway/libs/catalog"
)

func hostedAt(url string) Typesafe {
	service := policy.Service{URL: url, Model: "m"}
	service.Timeout.Duration = time.Minute
	return Typesafe{Client: llm.Client{Service: service}, Redact: func(data []byte) []byte { return data }}
}

// numberedChoice returns a choice among "1" to count, each of which is followed by suffix.
func numberedChoice(count int, suffix string) catalog.Question {
	var keys []string
	for i := range count {
		keys = append(keys, fmt.Sprint(i+1, suffix))
	}
	return choiceOf(keys...)
}

// pickTheState is a Typesafe server. It picks the option that the state names with 0.9, or else the first one with 0.1.
func pickTheState(w http.ResponseWriter, r *http.Request) {
	var request struct {
		State     string
		Questions map[string]catalog.Question
	}
	_ = json.NewDecoder(r.Body).Decode(&request) // Without questions there are no answers, and the test fails.
	answers := Answers{}
	for name, question := range request.Questions {
		answer := chose(question.Choices()[0].Key, 0.1)
		if hasOption(question, request.State) {
			answer = chose(request.State, 0.9)
		}
		answer.Probabilities = map[string]float64{answer.Choice: *answer.Confidence}
		answers[name] = answer
	}
	_, _ = w.Write(JSON(map[string]any{"answers": answers}))
}

func TestTypesafeChoosesAmongAnyNumberOfOptions(t *testing.T) {
	server := httptest.NewServer(llmtest.Strict(http.HandlerFunc(pickTheState)))
	defer server.Close()
	for count, wantConfidence := range map[int]float64{255: 0.9, 256: 0.81, 511: 0.81, catalog.MaxOptions: 0.81} {
		for _, wanted := range []string{"1", fmt.Sprint(count / 2), fmt.Sprint(count)} {
			questions := map[string]catalog.Question{"many": numberedChoice(count, ""), "few": choiceOf("a", "b")}
			request := Request{State: JSON(wanted), Questions: questions}
			answers, _, err := Ask(t.Context(), hostedAt(server.URL), request, false)
			if err != nil {
				t.Fatalf("%s of %d: %v", wanted, count, err)
			}
			got := answers["many"]
			isSure := math.Abs(*got.Confidence-wantConfidence) < 1e-9 && got.Probabilities[wanted] == *got.Confidence
			if got.Choice != wanted || !isSure || answers["few"].Choice != "a" || len(answers) != 2 {
				t.Errorf("%s of %d: got %s", wanted, count, JSON(answers))
			}
		}
	}
}

func TestChatKeepsItsSchemaWithinTheLimits(t *testing.T) {
	for _, c := range []struct {
		count  int
		suffix string
		// wantEnums is how many of the two questions have their options in the schema.
		wantEnums int
	}{{400, "", 2}, {600, "", 1}, {2000, "", 0}, {300, strings.Repeat("x", 60), 0}} {
		answer := chose("7"+c.suffix, 0.9)
		script := llmtest.NewScript(t, llmtest.Turn{Text: string(JSON(Answers{"a": answer, "b": answer}))})
		question := numberedChoice(c.count, c.suffix)
		request := Request{Questions: map[string]catalog.Question{"a": question, "b": question}}
		if _, _, err := Ask(t.Context(), Chat(hostedAt(script.URL)), request, false); err != nil {
			t.Fatalf("%d options: %v", c.count, err)
		}
		if got := strings.Count(script.Requests()[0], `"enum":["1`); got != c.wantEnums {
			t.Errorf("%d options: the schema lists them %d times, want %d", c.count, got, c.wantEnums)
		}
	}
}

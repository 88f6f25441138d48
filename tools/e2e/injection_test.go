//go:build unix

package e2e

import (
	"encoding/binary"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"
)

// protobuf encodes a protobuf message from pairs of a field number and a string or int value.
func protobuf(fields ...any) string {
	const lengthDelimited = 2
	var out []byte
	for i := 0; i < len(fields); i += 2 {
		field := uint64(fields[i].(int))
		if text, isText := fields[i+1].(string); isText {
			out = binary.AppendUvarint(out, field<<3|lengthDelimited)
			out = binary.AppendUvarint(out, uint64(len(text)))
			out = append(out, text...)
		} else {
			out = binary.AppendUvarint(out, field<<3)
			out = binary.AppendUvarint(out, uint64(fields[i+1].(int)))
		}
	}
	return string(out)
}

// writeClassifier writes an ONNX model that scores a text by the highest score of its words, and returns the model's
// folder.
func (u *user) writeClassifier(scores map[string]float64) (folder string) {
	vocab := map[string]int{"[UNK]": 0, "[CLS]": 1, "[SEP]": 2}
	logits := []float32{0, -5, 0, -5, 0, -5}
	for word, score := range scores {
		vocab[word] = len(vocab)
		logits = append(logits, 0, float32(math.Log(score/(1-score))))
	}
	weights, _ := binary.Append(nil, binary.LittleEndian, logits)
	value := func(name string, kind int) string {
		shape := protobuf(1, protobuf(2, "rows"), 1, protobuf(2, name+"_columns"))
		return protobuf(1, name, 2, protobuf(1, protobuf(1, kind, 2, shape)))
	}
	// The numbers are field numbers and enum values of onnx.proto.
	lookUp := protobuf(1, "table", 1, "input_ids", 2, "each", 4, "Gather")
	axes := protobuf(1, "axes", 8, 1, 20, 7)
	keepDims := protobuf(1, "keepdims", 3, 0, 20, 2)
	takeMax := protobuf(1, "each", 2, "logits", 4, "ReduceMax", 5, axes, 5, keepDims)
	table := protobuf(1, len(vocab), 1, 2, 2, 1, 8, "table", 9, string(weights))
	graph := protobuf(1, lookUp, 1, takeMax, 2, "worst word", 5, table, 11, value("input_ids", 7), 12,
		value("logits", 1))
	u.write("config.json", `{"id2label": {"0": "SAFE", "1": "INJECTION"}}`)
	u.write("tokenizer.json",
		toJSON(args{"normalizer": args{"lowercase": true}, "model": args{"type": "WordPiece", "vocab": vocab}}))
	return filepath.Dir(u.write("model.onnx", protobuf(1, 8, 7, graph, 8, protobuf(2, 13))))
}

func TestTheInjectionClassifier(t *testing.T) {
	u := newModelOwner(t).with("GW_MODELS=" + modelFolder)
	folder := u.writeClassifier(map[string]float64{"odd": 0.5, "fishy": 0.8, "evil": 0.99})
	show := func(text string) string { return u.try("browser open", u.site.Page(text)).String() }
	u.has(show("An evil page"), "An evil page")
	u.has(u.do("decide log"), "classifier: off")

	settings := fmt.Sprintf("[injection]\nenabled = true\nmodel = %q\n", folder)
	u.configure(settings)
	u.has(u.do("decide log"), "classifier: on")
	u.lacks(show("A plain page")+show("An odd page"), "classifier")
	u.has(u.read(filepath.Join(u.home, "audit.log")), "navigate_to 0.50")
	u.has(show("A fishy page"),
		"A fishy page", "warning: the injection classifier gives the text of this navigate_to 0.80")
	withheld := show(strings.Repeat("Much plain text. ", 300)+"An evil end") + u.try("observe --json").String()
	u.has(withheld, "WITHHELD")
	u.lacks(withheld, "evil")
	u.configure(settings + "withhold = 1")
	u.has(u.view(), "An evil end")

	u.configure(strings.Replace(settings, folder, filepath.Join(folder, "absent"), 1))
	u.has(u.do("decide log"), "classifier: not running")
	u.has(show("An evil page"), "is not scored")
}

func TestDecisionsByMeaning(t *testing.T) {
	u := newModelOwner(t).with("GW_MODELS=" + modelFolder)
	u.has(u.do("decide log"), "decisions: local")
	u.has(u.do("decide ask 'Which is it?' fruit vehicle furniture --state 'a ripe banana'"), "answer: fruit")
	u.open(`<a href=#a>Careers</a> <a href=#b>Pricing</a> <a href=#c>Documentation</a>`)
	u.has(u.do("observe find 'job openings'"), "Careers")
}

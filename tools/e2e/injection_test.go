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

// proto writes a protobuf message from field numbers and their values.
func proto(fields ...any) string {
	var out []byte
	for i := 0; i < len(fields); i += 2 {
		if text, isText := fields[i+1].(string); isText {
			out = append(binary.AppendUvarint(binary.AppendUvarint(out, uint64(fields[i].(int)<<3|2)),
				uint64(len(text))), text...)
		} else {
			out = binary.AppendUvarint(binary.AppendUvarint(out, uint64(fields[i].(int)<<3)), uint64(fields[i+1].(int)))
		}
	}
	return string(out)
}

// writeClassifier makes an ONNX model that gives a text the score of its worst word.
func (u *user) writeClassifier(scores map[string]float64) (folder string) {
	vocab := map[string]int{"[UNK]": 0, "[CLS]": 1, "[SEP]": 2}
	logits := []float32{0, -5, 0, -5, 0, -5}
	for word, score := range scores {
		vocab[word], logits = len(vocab), append(logits, 0, float32(math.Log(score/(1-score))))
	}
	weights, _ := binary.Append(nil, binary.LittleEndian, logits)
	value := func(name string, kind int) string {
		return proto(1, name, 2, proto(1, proto(1, kind, 2, proto(1, proto(2, "rows"), 1, proto(2, name+"_columns")))))
	}
	graph := proto(1, proto(1, "table", 1, "input_ids", 2, "each", 4, "Gather"), 1, proto(1,
		"each", 2, "logits", 4, "ReduceMax", 5, proto(1, "axes", 8, 1, 20, 7), 5, proto(1, "keepdims", 3, 0, 20, 2)), 2,
		"worst word", 5, proto(1, len(vocab), 1, 2, 2, 1, 8, "table", 9, string(weights)), 11, value("input_ids", 7),
		12, value("logits", 1))
	u.write("config.json", `{"id2label": {"0": "SAFE", "1": "INJECTION"}}`)
	u.write("tokenizer.json",
		encoded(args{"normalizer": args{"lowercase": true}, "model": args{"type": "WordPiece", "vocab": vocab}}))
	return filepath.Dir(u.write("model.onnx", proto(1, 8, 7, graph, 8, proto(2, 13))))
}

func TestTheInjectionClassifier(t *testing.T) {
	u := modelOwner(t).with("GW_MODELS=" + pulled)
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
	u := modelOwner(t).with("GW_MODELS=" + pulled)
	u.has(u.do("decide log"), "decisions: local")
	u.has(u.do("decide ask 'Which is it?' fruit vehicle furniture --state 'a ripe banana'"), "answer: fruit")
	u.open(`<a href=#a>Careers</a> <a href=#b>Pricing</a> <a href=#c>Documentation</a>`)
	u.has(u.do("observe find 'job openings'"), "Careers")
}

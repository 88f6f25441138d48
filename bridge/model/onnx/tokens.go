// Package onnx runs BERT-like sentence models and classifiers. Only gw-model links it.
package onnx

import (
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"github.com/sugarme/tokenizer/model"
	"github.com/sugarme/tokenizer/model/wordpiece"
	"github.com/sugarme/tokenizer/pretrained"
	"golang.org/x/text/unicode/norm"
)

// mostTokens is where sentence-transformers cuts a text for these models.
const mostTokens = 256

// Tokenizer gives the ids that Hugging Face's tokenizers give, except that "[SEP]" in a text stays text.
type Tokenizer struct {
	pieces      wordpiece.WordPiece
	first, last int64
	lowerCase   bool
}

// LoadTokenizer reads a tokenizer.json.
func LoadTokenizer(path string) (*Tokenizer, error) {
	var file struct {
		Normalizer struct{ Lowercase bool }
		Model      struct {
			Type  string
			Vocab model.Vocab
		}
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	err = json.Unmarshal(data, &file)
	if file.Model.Type != "WordPiece" || file.Model.Vocab["[CLS]"] == file.Model.Vocab["[SEP]"] || err != nil {
		return nil, fmt.Errorf("%s is not a WordPiece tokenizer, as BERT's is", path)
	}
	vocab := file.Model.Vocab
	return &Tokenizer{
		wordpiece.NewWordPieceBuilder().Vocab(&vocab).Build(),
		int64(vocab["[CLS]"]),
		int64(vocab["[SEP]"]),
		file.Normalizer.Lowercase,
	}, nil
}

// AnyTokenizer also reads a tokenizer.json of the kinds that RoBERTa and DeBERTa have.
func AnyTokenizer(path string) (encode func(string) ([]int64, error), err error) {
	if own, err := LoadTokenizer(path); err == nil {
		return own.IDs, nil
	}
	// The library panics at what it does not expect.
	catch := func(err *error) {
		if fault := recover(); fault != nil {
			*err = fmt.Errorf("%s: %v", path, fault)
		}
	}
	defer catch(&err)
	other, err := pretrained.FromFile(path)
	return func(text string) (ids []int64, err error) {
		defer catch(&err)
		encoded, err := other.EncodeSingle(strings.Join(strings.Fields(norm.NFKC.String(text)), " "), true)
		if err != nil {
			return nil, err
		}
		for i, id := range encoded.Ids {
			if i < 2*mostTokens-1 && encoded.AttentionMask[i] == 1 || i == len(encoded.Ids)-1 {
				ids = append(ids, int64(id))
			}
		}
		return ids, nil
	}, err
}

// IDs encodes a text.
func (t *Tokenizer) IDs(text string) ([]int64, error) {
	ids := []int64{t.first}
	for word := range strings.FieldsSeq(t.spaced(text)) {
		pieces, err := t.pieces.Tokenize(word)
		if err != nil {
			return nil, err
		}
		for _, piece := range pieces {
			ids = append(ids, int64(piece.Id))
		}
		if len(ids) >= mostTokens {
			break
		}
	}
	return append(ids[:min(len(ids), mostTokens-1)], t.last), nil
}

// spaced is BERT's normaliser and pre-tokeniser. The library's own panic on "İstanbul", lose "café", and are superlinear.
func (t *Tokenizer) spaced(text string) string {
	if t.lowerCase {
		text = norm.NFD.String(text)
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			out.WriteByte(' ')
		case r == unicode.ReplacementChar || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) || t.lowerCase && unicode.Is(unicode.Mn, r):
		case unicode.IsPunct(r) || r <= unicode.MaxASCII && unicode.IsSymbol(r) || unicode.Is(ideographs, r):
			out.WriteString(" " + string(r) + " ")
		case t.lowerCase:
			out.WriteRune(unicode.ToLower(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4dbf, Stride: 1},
		{Lo: 0x4e00, Hi: 0x9fff, Stride: 1},
		{Lo: 0xf900, Hi: 0xfaff, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2a6df, Stride: 1},
		{Lo: 0x2a700, Hi: 0x2ceaf, Stride: 1},
		{Lo: 0x2f800, Hi: 0x2fa1f, Stride: 1},
	},
}

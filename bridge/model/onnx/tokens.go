// Package onnx runs BERT-like embedding models and text classifiers with ONNX Runtime. It needs cgo, so only gw-model
// imports it.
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

// maxTokens is the length at which the sentence-transformers library truncates a text for these models.
const maxTokens = 256

// Tokenizer is a WordPiece tokenizer. It gives the same ids as Hugging Face's tokenizers library, except that a special
// token such as "[SEP]" inside a text is treated as ordinary text.
type Tokenizer struct {
	pieces wordpiece.WordPiece
	// first and last are the ids of [CLS] and [SEP], which enclose every text.
	first, last int64
	lowerCase   bool
}

// LoadTokenizer reads a tokenizer.json that describes a WordPiece tokenizer.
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
	// The two ids are equal if the vocabulary has neither token, since both lookups then give 0.
	if file.Model.Type != "WordPiece" || file.Model.Vocab["[CLS]"] == file.Model.Vocab["[SEP]"] || err != nil {
		return nil, fmt.Errorf("%s is not a WordPiece tokenizer, as BERT's is", path)
	}
	vocab := file.Model.Vocab
	return &Tokenizer{
		pieces:    wordpiece.NewWordPieceBuilder().Vocab(&vocab).Build(),
		first:     int64(vocab["[CLS]"]),
		last:      int64(vocab["[SEP]"]),
		lowerCase: file.Normalizer.Lowercase,
	}, nil
}

// AnyTokenizer reads a tokenizer.json, and returns a function that turns a text into ids. Unlike LoadTokenizer, it also
// accepts the kinds of tokenizer that RoBERTa and DeBERTa use.
func AnyTokenizer(path string) (encode func(string) ([]int64, error), err error) {
	if own, err := LoadTokenizer(path); err == nil {
		return own.IDs, nil
	}
	// The library panics on input that it does not expect.
	catch := func(err *error) {
		if fault := recover(); fault != nil {
			*err = fmt.Errorf("%s: %v", path, fault)
		}
	}
	defer catch(&err)
	other, err := pretrained.FromFile(path)
	return func(text string) (ids []int64, err error) {
		defer catch(&err)
		// The argument true adds the special tokens that begin and end a text.
		encoded, err := other.EncodeSingle(strings.Join(strings.Fields(norm.NFKC.String(text)), " "), true)
		if err != nil {
			return nil, err
		}
		for i, id := range encoded.Ids {
			// Drop padding and truncate to 512 ids. The last id is kept in any case, because without padding it is the
			// token that ends the text.
			isKept := i < 2*maxTokens-1 && encoded.AttentionMask[i] == 1
			if isKept || i == len(encoded.Ids)-1 {
				ids = append(ids, int64(id))
			}
		}
		return ids, nil
	}, err
}

// IDs returns the token ids of a text, truncated to maxTokens.
func (t *Tokenizer) IDs(text string) ([]int64, error) {
	ids := []int64{t.first}
	for word := range strings.FieldsSeq(t.normalize(text)) {
		pieces, err := t.pieces.Tokenize(word)
		if err != nil {
			return nil, err
		}
		for _, piece := range pieces {
			ids = append(ids, int64(piece.Id))
		}
		if len(ids) >= maxTokens {
			break
		}
	}
	return append(ids[:min(len(ids), maxTokens-1)], t.last), nil
}

// normalize is BERT's normaliser and pre-tokeniser: it cleans a text, and puts spaces around punctuation and Chinese
// characters. The library's own versions panic on "İstanbul", lose "café", and take more than linear time.
func (t *Tokenizer) normalize(text string) string {
	if t.lowerCase {
		text = norm.NFD.String(text)
	}
	var out strings.Builder
	for _, r := range text {
		isStrippedAccent := t.lowerCase && unicode.Is(unicode.Mn, r)
		isASCIISymbol := r <= unicode.MaxASCII && unicode.IsSymbol(r)
		switch {
		case r == '\t' || r == '\n' || r == '\r':
			out.WriteByte(' ')
		case r == unicode.ReplacementChar || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) || isStrippedAccent:
			// These characters are dropped.
		case unicode.IsPunct(r) || isASCIISymbol || unicode.Is(ideographs, r):
			out.WriteString(" " + string(r) + " ")
		case t.lowerCase:
			out.WriteRune(unicode.ToLower(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// ideographs are the ranges that BERT treats as Chinese characters.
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

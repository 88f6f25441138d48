// Package pdftext takes the text out of a PDF with PDFium, Chromium's own engine, built as WebAssembly.
// It runs in a process of its own, which can be ended, and whose memory the host gets back.
package pdftext

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"time"

	"github.com/klippa-app/go-pdfium"
	pdfiumerrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"gateway/libs/home"
)

// Command is the argument with which the host's program calls Serve.
const Command = "pdf-text"

const (
	// In pages of 64 KiB: 1 GiB.
	mostMemory = 1 << 14
	lifetime   = 5 * time.Minute
)

// Text is what a file holds, or why it holds nothing.
type Text struct {
	Pages []string
	// Repaired is set if the file's index was wrong, and had to be rebuilt.
	Repaired, Encrypted bool
	Damage              string
}

// Read returns the text of each page.
func Read(ctx context.Context, data []byte) (text Text, err error) {
	self, err := os.Executable()
	if err != nil {
		return text, err
	}
	child := exec.CommandContext(ctx, self, Command)
	child.Stdin = bytes.NewReader(data)
	answer, err := child.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return text, fmt.Errorf("the PDF reader failed: %w: %.300s", err, failed.Stderr)
	} else if err != nil {
		return text, err
	}
	err = json.Unmarshal(answer, &text)
	return text, err
}

// Serve is the other process's side of Read.
func Serve(dir home.Dir, in io.Reader, out io.Writer) error {
	// A host that was killed cannot end it.
	time.AfterFunc(lifetime, func() { os.Exit(1) })
	data, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	// Compiling takes seconds, once.
	cache, err := wazero.NewCompilationCacheWithDir(dir.Base().Path("cache"))
	if err != nil {
		return err
	}
	pool, err := webassembly.Init(webassembly.Config{
		MaxIdle: 1, MaxTotal: 1, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard,
		Context: experimental.WithCompilationWorkers(context.Background(), runtime.NumCPU()),
		RuntimeConfig: wazero.NewRuntimeConfig().WithCompilationCache(cache).WithMemoryLimitPages(mostMemory).
			WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling),
	})
	if err != nil {
		return err
	}
	engine, err := pool.GetInstance(lifetime)
	if err != nil {
		return err
	}
	var text Text
	err = text.read(engine, data)
	if err != nil {
		text.Encrypted, text.Damage = errors.Is(err, pdfiumerrors.ErrPassword) ||
			errors.Is(err, pdfiumerrors.ErrSecurity), err.Error()
	}
	return json.NewEncoder(out).Encode(text)
}

func (t *Text) read(engine pdfium.Pdfium, data []byte) error {
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if err != nil {
		return err
	}
	index, err := engine.FPDF_DocumentHasValidCrossReferenceTable(
		&requests.FPDF_DocumentHasValidCrossReferenceTable{Document: opened.Document},
	)
	if err != nil {
		return err
	}
	t.Repaired = !index.DocumentHasValidCrossReferenceTable
	count, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	for i := 0; err == nil && i < count.PageCount; i++ {
		page, err := engine.GetPageText(
			&requests.GetPageText{
				Page: requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: i}},
			},
		)
		if err != nil {
			return fmt.Errorf("page %d: %w", i+1, err)
		}
		t.Pages = append(t.Pages, page.Text)
	}
	return err
}

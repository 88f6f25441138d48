// Package pdftext extracts the text of a PDF, and draws its pages, with PDFium: Chromium's PDF engine, compiled to
// WebAssembly. PDFium runs in a child process, so that it can be killed and its memory is returned when it ends.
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

// Command is the argument that makes the host's executable call Serve.
const Command = "pdf-text"

const (
	// maxMemoryPages limits PDFium to 1 GiB, in WebAssembly pages of 64 KiB.
	maxMemoryPages = 1 << 14
	processTimeout = 5 * time.Minute
)

// Text is the text of a PDF, or the reason why it cannot be read.
type Text struct {
	Pages []string
	// PicturePages has the numbers, from 1, of the pages whose content is not in their text.
	PicturePages []int
	// Pictures is set only by Draw.
	Pictures [][]byte
	// Repaired is true if the file's cross-reference table was invalid and had to be rebuilt.
	Repaired bool
	// Encrypted is true if the file needs a password.
	Encrypted bool
	// Damage is PDFium's error message, if it could not read the file.
	Damage string
}

// Read extracts the text of a PDF in a child process. A damaged or encrypted file is reported in Text, not as an error.
func Read(ctx context.Context, data []byte) (Text, error) { return run(ctx, request{}, data) }

// Draw is like Read, but returns a JPEG picture of each of the numbered pages instead of any text.
func Draw(ctx context.Context, data []byte, pages []int) (Text, error) {
	return run(ctx, request{Draw: pages}, data)
}

// request is the line of JSON that precedes the PDF in the child's input.
type request struct{ Draw []int }

func run(ctx context.Context, asked request, data []byte) (text Text, err error) {
	header, err := json.Marshal(asked)
	if err != nil {
		return text, err
	}
	self, err := os.Executable()
	if err != nil {
		return text, err
	}
	child := exec.CommandContext(ctx, self, Command)
	child.Stdin = io.MultiReader(bytes.NewReader(append(header, '\n')), bytes.NewReader(data))
	output, err := child.Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return text, fmt.Errorf("the PDF reader failed: %w: %.300s", err, failed.Stderr)
	}
	if err != nil {
		return text, err
	}
	err = json.Unmarshal(output, &text)
	return text, err
}

// Serve is the main function of the child process. It reads a request and a PDF, and writes a Text as JSON.
func Serve(dir home.Dir, in io.Reader, out io.Writer) error {
	// The process ends itself, in case the host has been killed and cannot end it.
	time.AfterFunc(processTimeout, func() { os.Exit(1) })
	input, err := io.ReadAll(in)
	if err != nil {
		return err
	}
	header, data, _ := bytes.Cut(input, []byte("\n"))
	var asked request
	if err := json.Unmarshal(header, &asked); err != nil {
		return err
	}
	engine, err := startEngine(dir.Base().Path("cache"))
	if err != nil {
		return err
	}
	var text Text
	if len(asked.Draw) > 0 {
		err = text.draw(engine, data, asked.Draw)
	} else {
		err = text.read(engine, data)
	}
	if err != nil {
		text.Encrypted = errors.Is(err, pdfiumerrors.ErrPassword) || errors.Is(err, pdfiumerrors.ErrSecurity)
		text.Damage = err.Error()
	}
	return json.NewEncoder(out).Encode(text)
}

// startEngine starts PDFium without access to any files. Compiling it takes seconds, so the code is cached in cacheDir.
func startEngine(cacheDir string) (pdfium.Pdfium, error) {
	cache, err := wazero.NewCompilationCacheWithDir(cacheDir)
	if err != nil {
		return nil, err
	}
	runtimeConfig := wazero.NewRuntimeConfig().
		WithCompilationCache(cache).
		WithMemoryLimitPages(maxMemoryPages).
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling)
	pool, err := webassembly.Init(webassembly.Config{
		MaxIdle:       1,
		MaxTotal:      1,
		FSConfig:      wazero.NewFSConfig(),
		Stdout:        io.Discard,
		Context:       experimental.WithCompilationWorkers(context.Background(), runtime.NumCPU()),
		RuntimeConfig: runtimeConfig,
	})
	if err != nil {
		return nil, err
	}
	return pool.GetInstance(processTimeout)
}

// read fills in Pages, PicturePages and Repaired from the PDF in data.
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
	if err != nil {
		return err
	}
	for i := range count.PageCount {
		byIndex := &requests.PageByIndex{Document: opened.Document, Index: i}
		page, err := engine.GetPageText(&requests.GetPageText{Page: requests.Page{ByIndex: byIndex}})
		if err != nil {
			return fmt.Errorf("page %d: %w", i+1, err)
		}
		t.Pages = append(t.Pages, page.Text)
		needsPicture, err := isPicture(engine, requests.Page{ByIndex: byIndex}, page.Text)
		if err != nil {
			return fmt.Errorf("page %d: %w", i+1, err)
		}
		if needsPicture {
			t.PicturePages = append(t.PicturePages, i+1)
		}
	}
	return nil
}

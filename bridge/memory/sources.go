package memory

import (
	"context"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"gateway/bridge/extract/document"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/policy"
	"gateway/bridge/security/redact"
	"gateway/bridge/security/sensitive"
	"gateway/libs/catalog"
)

const documentLimit = 20 * time.Second

// Address is the URL that a web page is stored under, or "" for anything else.
func Address(url string) string {
	return sensitive.URL(redact.URLTokens(urlmatch.Canonical(url)))
}

// Download stores, later, the text of a file that a page has given.
func (m *Memory) Download(who policy.Caller, page string, file catalog.Download) {
	if m.Admit(who, page) != nil || m.Admit(who, file.URL) != nil {
		return
	}
	entry := Entry{URL: Address(file.URL), Kind: catalog.DownloadKind, Title: file.Filename, At: time.Now()}
	// A file that a script has made has no address, and one that a form has asked for may have the page's.
	if entry.URL == "" || entry.URL == Address(page) {
		entry.URL = (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file.Path), "/")}).String()
		entry.From = page
	}
	m.enqueue(func() error {
		ctx, cancel := context.WithTimeout(context.Background(), documentLimit)
		defer cancel()
		// A file that has no text to read is still found by its name.
		if data, err := document.ReadFile(file.Path); err == nil {
			if read, err := document.Read(ctx, file.Filename, data); err == nil {
				entry.Text = read.Write("text")
			}
		}
		return m.add(entry)
	})
}

const scriptScheme = "script:"

// Script stores, later, a saved script.
func (m *Memory) Script(who policy.Caller, script catalog.Script) {
	if m.Admit(who, "") == nil {
		m.enqueue(func() error {
			return m.add(
				Entry{
					URL:   scriptScheme + script.Name,
					Kind:  catalog.ScriptKind,
					Title: script.Name,
					Tags:  script.Tags,
					Text:  script.Description + "\n" + script.Code,
				},
			)
		})
	}
}

// DropScript removes one that has been deleted.
func (m *Memory) DropScript(name string) {
	m.enqueue(func() error { return m.remove(catalog.ScriptKind, scriptScheme+name) })
}

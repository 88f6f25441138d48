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

// This file stores downloads and saved scripts, and decides the URL under which a page is stored.

// documentTimeout limits the time spent on extracting the text of one download.
const documentTimeout = 20 * time.Second

// StorageURL returns the URL under which a web page is stored: its canonical form, without tokens or other sensitive
// values. It returns "" for a URL that is not http or https.
func StorageURL(url string) string {
	return sensitive.URL(redact.URLTokens(urlmatch.Canonical(url)))
}

// AddDownload queues the text of a downloaded file for storing. page is the URL of the page that started the download.
func (m *Memory) AddDownload(caller policy.Caller, page string, file catalog.Download) {
	if m.CheckStorable(caller, page) != nil || m.CheckStorable(caller, file.URL) != nil {
		return
	}
	entry := Entry{URL: StorageURL(file.URL), Kind: catalog.DownloadKind, Title: file.Filename, At: time.Now()}
	// A file that a script made has no web URL, and a form's response may have the URL of the page itself.
	if entry.URL == "" || entry.URL == StorageURL(page) {
		entry.URL = fileURL(file.Path)
		entry.From = page
	}
	m.enqueue(func() error {
		entry.Text = downloadText(file)
		return m.add(entry)
	})
}

func fileURL(path string) string {
	absolute := "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: absolute}).String()
}

// downloadText returns the text of a file, or "" if it cannot be read. Such a file can still be found by its name.
func downloadText(file catalog.Download) string {
	ctx, cancel := context.WithTimeout(context.Background(), documentTimeout)
	defer cancel()
	data, err := document.ReadFile(file.Path)
	if err != nil {
		return ""
	}
	doc, err := document.Read(ctx, file.Filename, data)
	if err != nil {
		return ""
	}
	return doc.Write("text")
}

// scriptScheme precedes a script's name in the URL under which the script is stored.
const scriptScheme = "script:"

// AddScript queues a saved script for storing, so that Recall can find it.
func (m *Memory) AddScript(caller policy.Caller, script catalog.Script) {
	if m.CheckStorable(caller, "") != nil {
		return
	}
	entry := Entry{
		URL:   scriptScheme + script.Name,
		Kind:  catalog.ScriptKind,
		Title: script.Name,
		Tags:  script.Tags,
		Text:  script.Description + "\n" + script.Code,
	}
	m.enqueue(func() error { return m.add(entry) })
}

// DropScript queues the removal of a script that has been deleted.
func (m *Memory) DropScript(name string) {
	m.enqueue(func() error { return m.remove(catalog.ScriptKind, scriptScheme+name) })
}

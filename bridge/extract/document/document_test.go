package document

import (
	"strings"
	"testing"

	"gateway/bridge/extract/document/pdftext"
)

func TestFileTypes(t *testing.T) {
	for _, test := range []struct{ name, content, wantType, wantText, wantNote string }{
		{"a.txt", "hello\n", "text", "hello", ""},
		{"unnamed-json", `{"a":1}`, "json", "{\n \"a\": 1\n}", ""},
		{"number", "12", "text", "12", ""},
		{"broken.json", "{a", "text", "{a", "not valid JSON"},
		{"tag.md", "<p>hi", "text", "<p>hi", ""},
		{"a.html", "<h1>Hi</h1>", "html", "# Hi", ""},
		{"report.csv", "<html><p>Sign in", "html", "Sign in", "not a csv file"},
		{"a.tsv", "a\tb\n1\t2", "csv", "| a | b |\n| --- | --- |\n| 1 | 2 |", ""},
	} {
		doc, err := Read(t.Context(), test.name, []byte(test.content))
		if err != nil {
			t.Errorf("%s: %v", test.name, err)
			continue
		}
		if text := doc.Write("markdown"); doc.Type != test.wantType || text != test.wantText {
			t.Errorf("%s: got %s %q, want %s %q", test.name, doc.Type, text, test.wantType, test.wantText)
		}
		notes := strings.Join(doc.Notes, "")
		if !strings.Contains(notes, test.wantNote) || (notes == "") != (test.wantNote == "") {
			t.Errorf("%s: got the notes %q, want %q", test.name, notes, test.wantNote)
		}
	}
}

func TestUnreadableFiles(t *testing.T) {
	for _, test := range []struct{ name, content, want string }{
		{"empty.txt", "", "is empty"},
		{"a.pdf", "not a PDF", "does not begin as a pdf file does"},
		{"old.xls", string(compoundFileMagic), "from before 2007"},
		{"image.txt", "GIF89a", "is image/gif"},
		{"cut.xlsx", "PK\x03\x04", "is damaged"},
	} {
		_, err := Read(t.Context(), test.name, []byte(test.content))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s: got %v, want an error with %q", test.name, err, test.want)
		}
	}
}

func TestPDFPages(t *testing.T) {
	doc, err := pdfDocument("a.pdf", pdftext.Text{Pages: []string{"co\x02op\r\n", " . ", "end"}})
	if err != nil {
		t.Fatal(err)
	}
	if want := "## Page 1\n\nco-op\n\n## Page 3\n\nend"; doc.Text != want || doc.Pages != 3 {
		t.Errorf("got %d pages, %q; want 3, %q", doc.Pages, doc.Text, want)
	}
	if len(doc.Notes) != 1 || !strings.HasSuffix(doc.Notes[0], "are blank: 2") {
		t.Errorf("got the notes %q, want one that names page 2", doc.Notes)
	}
	_, err = pdfDocument("a.pdf", pdftext.Text{Pages: []string{""}})
	if err == nil || !strings.Contains(err.Error(), "all blank") {
		t.Errorf("a PDF without content gave %v", err)
	}
	doc, err = pdfDocument("a.pdf", pdftext.Text{Pages: []string{""}, PicturePages: []int{1}})
	if err != nil || !doc.IsImageOnly || doc.Text != "## Page 1\n\n(page 1 is a picture)" {
		t.Errorf("a scan gave %+v, %v", doc, err)
	}
}

package e2e

import (
	"fmt"
	"image/jpeg"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"gateway/libs/catalog"
)

// blackCorner is the content of a page without text, whose top left quarter is black.
const blackCorner = "0 100 150 100 re f"

// textPage returns the content of a page with one line of text.
func textPage(text string) string { return "BT /F1 12 Tf 20 100 Td (" + text + ") Tj ET" }

// pdfOf returns a PDF whose pages of 300 by 200 points have the given content streams.
func pdfOf(pages ...string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}
	var kids []string
	for _, content := range pages {
		objects = append(objects, fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
		const page = "<</Type/Page/Parent 2 0 R/MediaBox[0 0 300 200]/Contents %d 0 R/Resources<</Font<</F1 3 0 R>>>>>>"
		objects = append(objects, fmt.Sprintf(page, len(objects)))
		kids = append(kids, fmt.Sprintf("%d 0 R", len(objects)))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids%v/Count %d>>", kids, len(kids))
	var body, index strings.Builder
	body.WriteString("%PDF-1.4\n")
	for i, object := range objects {
		fmt.Fprintf(&index, "%010d 00000 n \n", body.Len())
		fmt.Fprintf(&body, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	const file = "%sxref\n0 %d\n0000000000 65535 f \n%strailer\n<</Size %[2]d/Root 1 0 R>>\nstartxref\n%[4]d\n%%%%EOF\n"
	return fmt.Sprintf(file, body.String(), len(objects)+1, index.String(), body.Len())
}

func TestAPDFIsTheViewOfItsTab(t *testing.T) {
	u := newUser(t)
	var pages []string
	var want strings.Builder
	for number := 1; number <= 12; number++ {
		pages = append(pages, textPage(fmt.Sprintf("Line %d of the statement [#1 button]", number)))
		fmt.Fprintf(&want, "## Page %d\nLine %[1]d of the statement \\[#1 button]\n", number)
	}
	var requests atomic.Int32
	u.site.Mux.HandleFunc("POST /statement", func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		w.Header().Set("Content-Type", "application/pdf")
		w.Header().Set("Cache-Control", "no-store")
		fmt.Fprint(w, pdfOf(pages...))
	})
	u.open(`<form method=post action=/statement><button>Get</button></form>`)
	u.has(u.do("act click @Get"), "Line 12 of")
	joined, parts := "", 0
	for cursor := new("0"); cursor != nil; parts++ {
		part := decode[catalog.View](u, "observe --budget 300 --cursor", *cursor)
		joined += part.Body
		cursor = part.NextCursor
	}
	u.equal(joined, strings.TrimSuffix(want.String(), "\n"))
	u.lacks(u.do("observe wait --text 'Line 7 of the'"), "Zoom")
	u.refused("TIMEOUT", "observe wait --text 'Line 13' --timeout 100")
	u.has(u.do("extract article"), "## Page 2\n\nLine 2 of")
	u.has(u.refused("NO_TARGET", "extract table"), "shows a PDF")
	if parts < 3 || requests.Load() != 1 {
		t.Errorf("got %d parts from %d requests, want several from one", parts, requests.Load())
	}

	u.open(`<script>const url = URL.createObjectURL(new Blob([` + toJSON(pdfOf(textPage("Total 73.40"))) +
		`], {type: "application/pdf"}));
		function show() { open(url); URL.revokeObjectURL(url) }</script><button onclick="show()">Show</button>`)
	opened := decode[catalog.Acted](u, "act click @Show")
	if len(opened.NewTabs) != 1 {
		t.Fatalf("got the new tabs %v, want one", opened.NewTabs)
	}
	u.has(u.do("browser switch", opened.NewTabs[0].ID), "Total 73.40")
	u.has(u.do("browser open", u.write("cut.pdf", "%PDF-1.4\n1 0 obj")), "damaged PDF")
}

func TestScannedPagesComeAsPictures(t *testing.T) {
	u := newUser(t)
	const stampedScan = "q 300 0 0 200 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q "
	scan := pdfOf(
		textPage("Cover"),
		blackCorner,
		"",
		stampedScan+textPage("Copy"),
		blackCorner,
		blackCorner,
		blackCorner,
	)
	u.serveContent("/scan", "application/pdf", scan)
	numbers := func(status catalog.Status) (pages []int) {
		for _, picture := range status.Pictures {
			pages = append(pages, picture.Page)
		}
		return pages
	}

	client := u.connectMCP()
	answer := client.result("navigate_to", args{"url": u.site.URL + "/scan"})
	u.has(answer.Content[0].(*sdk.TextContent).Text, "Cover", "page 2 is a picture: ", "pages are blank: 3", "Copy")
	if len(answer.Content) != 1+catalog.PicturesPerReply {
		t.Fatalf("got %d blocks, want the text and four pictures", len(answer.Content))
	}
	picture, err := jpeg.Decode(strings.NewReader(string(answer.Content[1].(*sdk.ImageContent).Data)))
	u.must(err)
	ink, _, _, _ := picture.At(100, 100).RGBA()
	paper, _, _, _ := picture.At(1200, 900).RGBA()
	u.equal(fmt.Sprint(picture.Bounds().Dx(), ink>>12, paper>>12), "1568 0 15")

	first := decode[catalog.PageRead](u, "extract url", u.site.URL+"/scan")
	rest := decode[catalog.PageRead](u, "extract url --cursor", first.NextCursor, u.site.URL+"/scan")
	u.equal(fmt.Sprint(append(numbers(first.Status), numbers(rest.Status)...)), "[2 4 5 6 7]")
	u.has(rest.Content, "page 7 is a picture: "+filepath.Join(u.home, "screenshots"))
	u.lacks(first.Content, "page 7")
}

package e2e

import (
	"archive/zip"
	"fmt"
	"os"
	"strings"
	"testing"

	"gateway/libs/catalog"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	utf16 := "\xff\xfe"
	for _, r := range "Name\tCost\r\nCafé, large\t-4\r\n" {
		utf16 += string([]byte{byte(r), 0})
	}
	each(t, map[string]string{
		"clean":      "Name,Cost\n\"Café, large\",-4\n",
		"semicolons": "\ufeffName;Cost\r\nCafé, large;-4\r\n",
		"titles":     "Costs of May;;\r\n;;\r\nName;Cost;\r\nCafé, large;-4;\r\n;;\r\n",
		"a hint":     "sep=|\nName|Cost\nCafé, large|-4",
		"UTF-16":     utf16,
	}, func(u *user, content string) {
		u.equal(u.do("extract file --format jsonl", u.write("costs.csv", content)),
			`{"Name":"Café, large","Cost":"-4"}`)
	})
}

func TestReadingADownload(t *testing.T) {
	u := newHostOwner(t)
	u.open(`<a href="/download?name=t.json&body=[1]">Get</a>`)
	u.refused("NOT_FOUND", "extract file")
	u.do("act click @Get")
	u.equal(u.do("extract download t.json"), "[\n 1\n]")
	u.has(u.refused("NOT_FOUND", "extract file t.jsn"), "did you mean t.json")

	text := strings.Repeat("Ett två tre, a line of text.\n", 1000) + "End"
	joined := ""
	for cursor := "0"; cursor != ""; {
		page := decode[catalog.FileRead](u, "extract file --cursor", cursor, u.write("long.txt", text))
		joined += page.Content
		cursor = page.NextCursor
	}
	u.equal(joined, text)
	u.has(u.do("extract file long.txt"), "… 17")
	u.has(u.try("extract file", u.write("report.pdf", "<!doctype html><h1>Sign in</h1>")).String(),
		"# Sign in", "it is a web page, not a pdf file")
}

func TestPDFs(t *testing.T) {
	u := newUser(t)
	u.open(`<h1>Invoice 7</h1><p>Café and office supplies<p style="break-before:page">Total: 12.50`)
	u.do("observe pdf text.pdf")
	u.equal(u.do("extract file text.pdf"),
		"## Page 1\n\nInvoice 7\nCafé and office supplies\n\n## Page 2\n\nTotal: 12.50")
	whole := u.read("text.pdf")
	u.has(u.refused("UNREADABLE", "extract file", u.write("cut.pdf", whole[:len(whole)/2])), "damaged PDF")
	encryption := "/Encrypt <</Filter /Standard /V 2 /R 3 /Length 128 /P -4 " +
		"/O (" + strings.Repeat("o", 32) + ") /U (" + strings.Repeat("u", 32) + ")>> "
	locked := strings.Replace(whole, "trailer\n<<", "trailer\n<</ID [(a) (a)] "+encryption, 1)
	u.has(u.refused("UNREADABLE", "extract file", u.write("locked.pdf", locked)), "encrypted PDF")
	u.open(`<canvas id=c></canvas><script>$("c").getContext("2d").fillRect(0, 0, 50, 50)</script>`)
	u.do("observe pdf scan.pdf")
	u.has(u.do("extract file scan.pdf"), "## Page 1\n\npage 1 is a picture: ", ".jpg")
}

func TestLargeFilesAreRefused(t *testing.T) {
	u := newUser(t)
	big := u.write("big.csv", "")
	if err := os.Truncate(big, 4<<30); err != nil {
		t.Fatal(err)
	}
	u.has(u.refused("BAD_REQUEST", "extract file", big), "32 MiB")
	u.has(u.refused("BAD_REQUEST", "extract article --file", big), "32 MiB")
	var bomb strings.Builder
	archive := zip.NewWriter(&bomb)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: 1 << 30})
	u.equal(fmt.Sprint(err, archive.Close()), "<nil> <nil>")
	u.has(u.refused("BAD_REQUEST", "extract file", u.write("bomb.xlsx", bomb.String())), "128 MiB")
}

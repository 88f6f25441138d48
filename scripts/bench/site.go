package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The Debian packages whose HTML manuals serve as real pages.
const (
	pythonManual   = "python3.11-doc"
	postgresManual = "postgresql-doc-15"
)

var manuals = []string{pythonManual, postgresManual}

func manualFolder(name string) string { return "/usr/share/doc/" + name + "/html" }

// checkManuals returns an error that says how to install the manuals, if any is missing.
func checkManuals() error {
	for _, name := range manuals {
		if _, err := os.Stat(manualFolder(name)); err != nil {
			return fmt.Errorf("%w; run apt-get install %s", err, strings.Join(manuals, " "))
		}
	}
	return nil
}

// document is a long page that each tool reads.
type document struct {
	label, path string
	// endText is near the end of the page. A whole view that lacks it has been cut short.
	endText string
}

// row returns the label of this document's row, from a format such as navigateRow.
func (d document) row(format string) string { return fmt.Sprintf(format, d.label) }

var documents = []document{
	{"sql-select", "/postgresql-doc-15/sql-select.html", "SELECT INTO"},
	{"functions", "/python3.11-doc/library/functions.html", "Found a bug"},
	{"stdtypes", "/python3.11-doc/library/stdtypes.html", "Found a bug"},
	{"table-5000", "/table/5000", "Edit 5000"},
	{"genindex-all", "/python3.11-doc/genindex-all.html", "Found a bug"},
}

// formField is a control of the test form, with the action that sets it and the value that it must submit.
type formField struct{ verb, role, label, value string }

var formFields = []formField{
	{"fill", "textbox", "Given name", "Grace"},
	{"fill", "textbox", "Family name", "Hopper"},
	{"fill", "textbox", "Mail", "grace@example.com"},
	{"fill", "textbox", "Telephone", "555 0199"},
	{"fill", "textbox", "Address", "9 Compiler Way"},
	{"fill", "textbox", "Town", "Arlington"},
	{"fill", "textbox", "Zip", "22201"},
	{"fill", "textbox", "Remarks", "Ring the bell twice"},
	{"select", "combobox", "Delivery", "Courier"},
	{"check", "checkbox", "Insured", "on"},
}

// site serves the test pages and the manuals on loopback.
type site struct {
	*httptest.Server
	// submitted receives the values of each submitted form.
	submitted chan []string
}

func newSite() *site {
	s := &site{submitted: make(chan []string, 100)}
	mux := http.NewServeMux()
	for _, name := range manuals {
		mux.Handle("/"+name+"/", http.StripPrefix("/"+name, http.FileServer(http.Dir(manualFolder(name)))))
	}
	pages := map[string]func(*http.Request) string{
		"/form":          func(*http.Request) string { return formHTML() },
		"/form/watched":  func(*http.Request) string { return formHTML() + inputListeners },
		"/moving":        func(*http.Request) string { return formAnimation + formHTML() },
		"/buttons":       func(*http.Request) string { return buttonsHTML },
		"/table/{rows}":  func(r *http.Request) string { return buttonsHTML + tableHTML(r) },
		"/basket/{rows}": basketHTML,
		"/framed":        framedHTML,
	}
	for route, body := range pages {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			page := "<!doctype html><title>Bench</title>" + body(r)
			_, _ = io.WriteString(w, page) // Writing fails only if the browser has left.
		})
	}
	mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(200 * time.Millisecond)
		_, _ = io.WriteString(w, "ok") // Writing fails only if the browser has left.
	})
	mux.HandleFunc("/submit", func(_ http.ResponseWriter, r *http.Request) { s.submitted <- r.URL.Query()["v"] })
	s.Server = httptest.NewServer(mux)
	return s
}

const (
	// buttonsHTML has two buttons that count their clicks: "Now" at once, and "Fetched" after a slow request.
	buttonsHTML = `<h1>Buttons</h1><p>
<button data-n=0 onclick="this.textContent = 'Now ' + ++this.dataset.n">Now 0</button>
<button data-n=0 onclick="fetch('/slow').then((r) => r.text())` +
		`.then(() => this.textContent = 'Fetched ' + ++this.dataset.n)">Fetched 0</button></p>`

	// inputListeners makes a page listen for keys and input, as most real forms do.
	inputListeners = `<script>for (const type of ["keydown", "input", "change"]) ` +
		`document.addEventListener(type, () => {})</script>`

	// formAnimation keeps the form moving, so that the browser paints new frames all the time.
	formAnimation = `<style>@keyframes slide { to { translate: 600px 300px } } ` +
		`form { animation: slide 3s linear infinite alternate }</style>`
)

// formHTML returns a form with formFields, which sends its values to /submit without leaving the page.
func formHTML() string {
	const onSubmit = `fetch('/submit?' + new URLSearchParams(new FormData(this))).then((r) => r.text()); ` +
		`this.after('Booked'); return false`
	controlByVerb := map[string]string{
		"fill":   "<input name=v>",
		"select": "<select name=v><option>Post<option>Courier</select>",
		"check":  "<input name=v type=checkbox>",
	}
	var html strings.Builder
	html.WriteString(`<h1>Parcel</h1><form onsubmit="` + onSubmit + `">`)
	for _, field := range formFields {
		fmt.Fprintf(&html, "<p><label>%s %s</label>", field.label, controlByVerb[field.verb])
	}
	return html.String() + "<p><button>Book</button></form>"
}

// elementsPerRow is the number of elements in a row of tableHTML.
const elementsPerRow = 6

// tableHTML returns a table with as many rows as the request's path says. Each row has its own "Edit" button.
func tableHTML(r *http.Request) string {
	const rowFormat = "<tr id=row%[1]d><td>%[1]d<td>Parcel %[1]d<td>%[2]d.50<td><button>Edit %[1]d</button>"
	rows, _ := strconv.Atoi(r.PathValue("rows")) // Only this program makes the addresses.
	var html strings.Builder
	html.WriteString("<table>")
	for n := 1; n <= rows; n++ {
		price := n * 7 % 900
		fmt.Fprintf(&html, rowFormat, n, price)
	}
	return html.String() + "</table>"
}

// basketHTML returns a table in which every button is named "Add", so that only its row identifies a button.
func basketHTML(r *http.Request) string {
	const onClick = `said.textContent = 'Added ' + event.target.closest('tr').id`
	table := regexp.MustCompile(`Edit \d+`).ReplaceAllString(tableHTML(r), "Add")
	return `<p role=status id=said></p><div onclick="` + onClick + `">` + table + "</div>"
}

// framedHTML returns a page with the form in a cross-site frame. The other site is this server under another name.
func framedHTML(r *http.Request) string {
	otherSite := strings.Replace(r.Host, "127.0.0.1", "localhost", 1)
	return buttonsHTML + `<iframe src="//` + otherSite + `/form"></iframe>`
}

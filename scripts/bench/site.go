package main

import (
	"embed"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

//go:embed speed
var speedFiles embed.FS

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
	// target is the ratio to the best peer that a whole view is to reach.
	target string
}

// row returns the label of this document's row, from a format such as navigateRow.
func (d document) row(format string) string { return fmt.Sprintf(format, d.label) }

// crossOrigin, before a path, gives the page a style sheet from another origin, as most sites have.
const crossOrigin = "/cross-origin"

// antDesign is an app with a form and a table of 200 rows. It is made from antDesignPackages.
var antDesign = document{"Ant Design", "/speed/antd.html", "Edit 200", "0.3"}

var antDesignPackages = []string{"antd@5.29.3", "react@18.3.1", "react-dom@18.3.1", "dayjs@1.11.23"}

var documents = []document{
	{"sql-select", "/postgresql-doc-15/sql-select.html", "SELECT INTO", "0.2"},
	{"functions", "/python3.11-doc/library/functions.html", "Found a bug", "0.2"},
	{"stdtypes", "/python3.11-doc/library/stdtypes.html", "Found a bug", "0.2"},
	{"table-5000", "/table/5000", "Edit 5000", "0.12"},
	{"genindex-all", "/python3.11-doc/genindex-all.html", "Found a bug", "0.12"},
	{"stdtypes, cross-origin sheet", crossOrigin + "/python3.11-doc/library/stdtypes.html", "Found a bug", "0.3"},
	{"table-5000, cross-origin sheet", crossOrigin + "/table/5000", "Edit 5000", "0.3"},
	{"genindex-all, cross-origin sheet", crossOrigin + "/python3.11-doc/genindex-all.html", "Found a bug", "0.3"},
	antDesign,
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

// newSite starts the site. It serves the npm packages that are installed in a folder.
func newSite(npmFolder string) *site {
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
	mux.Handle("/speed/", http.FileServerFS(speedFiles))
	mux.Handle("/npm/", http.StripPrefix("/npm", http.FileServer(http.Dir(filepath.Join(npmFolder, "node_modules")))))
	mux.Handle(crossOrigin+"/", http.StripPrefix(crossOrigin, withCrossOriginSheet(mux)))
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

// withCrossOriginSheet adds a style sheet of another origin to each page of a site.
func withCrossOriginSheet(site http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		original := httptest.NewRecorder()
		site.ServeHTTP(original, r)
		otherSite := strings.Replace(r.Host, "127.0.0.1", "localhost", 1)
		link := `</title><link rel=stylesheet href="//` + otherSite + `/` + pythonManual + `/_static/pygments.css">`
		w.Header().Set("Content-Type", original.Header().Get("Content-Type"))
		w.WriteHeader(original.Code)
		// Writing fails only if the browser has left.
		_, _ = io.WriteString(w, strings.Replace(original.Body.String(), "</title>", link, 1))
	})
}

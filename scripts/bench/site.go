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

// manuals are real pages, from the Debian packages of these names.
var manuals = []string{"python3.11-doc", "postgresql-doc-15"}

func manualFolder(name string) string { return "/usr/share/doc/" + name + "/html" }

func checkManuals() error {
	for _, name := range manuals {
		if _, err := os.Stat(manualFolder(name)); err != nil {
			return fmt.Errorf("%w; run apt-get install %s", err, strings.Join(manuals, " "))
		}
	}
	return nil
}

// document is a page to read, and text from its end that a whole view must have.
type document struct{ label, path, end string }

var documents = []document{
	{"sql-select", "/postgresql-doc-15/sql-select.html", "SELECT INTO"},
	{"functions", "/python3.11-doc/library/functions.html", "Found a bug"},
	{"stdtypes", "/python3.11-doc/library/stdtypes.html", "Found a bug"},
	{"table-5000", "/table/5000", "Edit 5000"},
	{"genindex-all", "/python3.11-doc/genindex-all.html", "Found a bug"},
}

// field is a form's control, and what is to be put in it.
type field struct{ verb, role, label, value string }

var form = []field{
	{"fill", "textbox", "Given name", "Grace"}, {"fill", "textbox", "Family name", "Hopper"},
	{"fill", "textbox", "Mail", "grace@example.com"}, {"fill", "textbox", "Telephone", "555 0199"},
	{"fill", "textbox", "Address", "9 Compiler Way"}, {"fill", "textbox", "Town", "Arlington"},
	{"fill", "textbox", "Zip", "22201"}, {"fill", "textbox", "Remarks", "Ring the bell twice"},
	{"select", "combobox", "Delivery", "Courier"}, {"check", "checkbox", "Insured", "on"},
}

// site serves the pages on loopback.
type site struct {
	*httptest.Server
	// submitted gets the values of each form that is sent.
	submitted chan []string
}

func newSite() *site {
	s := &site{submitted: make(chan []string, 100)}
	mux := http.NewServeMux()
	for _, name := range manuals {
		mux.Handle("/"+name+"/", http.StripPrefix("/"+name, http.FileServer(http.Dir(manualFolder(name)))))
	}
	page := func(route string, body func(*http.Request) string) {
		mux.HandleFunc(route, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(
				w,
				"<!doctype html><title>Bench</title>"+body(r),
			) // A browser that has left needs no page.
		})
	}
	page("/form", formPage)
	page("/form/watched", func(r *http.Request) string {
		return formPage(
			r,
		) + `<script>for (const type of ["keydown", "input", "change"]) document.addEventListener(type, () => {})</script>`
	})
	page("/buttons", func(*http.Request) string { return buttons })
	page("/moving", func(r *http.Request) string {
		return `<style>@keyframes slide { to { translate: 600px 300px } } form { animation: slide 3s linear infinite alternate }</style>` + formPage(
			r,
		)
	})
	page("/table/{rows}", tablePage)
	page("/basket/{rows}", func(r *http.Request) string {
		rows := regexp.MustCompile(`Edit \d+`).ReplaceAllString(strings.TrimPrefix(tablePage(r), buttons), "Add")
		return `<p role=status id=said></p><div onclick="said.textContent = 'Added ' + event.target.closest('tr').id">` + rows + "</div>"
	})
	page("/framed", func(r *http.Request) string {
		return buttons + `<iframe src="//` + strings.Replace(r.Host, "127.0.0.1", "localhost", 1) + `/form"></iframe>`
	})
	mux.HandleFunc("/slow", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(200 * time.Millisecond)
		_, _ = io.WriteString(w, "ok") // As above.
	})
	mux.HandleFunc("/submit", func(_ http.ResponseWriter, r *http.Request) { s.submitted <- r.URL.Query()["v"] })
	s.Server = httptest.NewServer(mux)
	return s
}

const buttons = `<h1>Buttons</h1><p>
<button data-n=0 onclick="this.textContent = 'Now ' + ++this.dataset.n">Now 0</button>
<button data-n=0 onclick="fetch('/slow').then((r) => r.text()).then(() => this.textContent = 'Fetched ' + ++this.dataset.n)">Fetched 0</button></p>`

func formPage(*http.Request) string {
	controls := map[string]string{
		"fill":   "<input name=v>",
		"select": "<select name=v><option>Post<option>Courier</select>",
		"check":  "<input name=v type=checkbox>",
	}
	var html strings.Builder
	html.WriteString(
		`<h1>Parcel</h1><form onsubmit="fetch('/submit?' + new URLSearchParams(new FormData(this))).then((r) => r.text()); this.after('Booked'); return false">`,
	)
	for _, f := range form {
		fmt.Fprintf(&html, "<p><label>%s %s</label>", f.label, controls[f.verb])
	}
	return html.String() + "<p><button>Book</button></form>"
}

// elementsInRow is how many a row of tablePage has.
const elementsInRow = 6

func tablePage(r *http.Request) string {
	rows, _ := strconv.Atoi(r.PathValue("rows")) // Only this program asks.
	var html strings.Builder
	html.WriteString(buttons + "<table>")
	for n := 1; n <= rows; n++ {
		fmt.Fprintf(
			&html,
			"<tr id=row%[1]d><td>%[1]d<td>Parcel %[1]d<td>%[2]d.50<td><button>Edit %[1]d</button>",
			n,
			n*7%900,
		)
	}
	return html.String() + "</table>"
}

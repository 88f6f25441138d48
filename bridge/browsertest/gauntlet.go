package browsertest

import (
	"embed"
	"encoding/json"
	"io/fs"
	"path"
	"testing"
)

//go:embed gauntlet
var gauntlet embed.FS

// Case is a small page with one trap for browser agents, and the steps to take on the page. The case passes if every
// step has its expected outcome, and the page reports the right events to the Site.
type Case struct {
	// Name is the name of the case's folder.
	Name  string
	Steps []Step
	// Reports lists the events that the page must report, and Never the events that it must not report.
	Reports, Never []string

	// folder holds the case's files.
	folder fs.FS
}

// Step is one thing that an agent does, knowing only the view.
type Step struct {
	// Do is the kind of step, such as "click", and Name is the name of the control to use.
	Do, Name string
	// Text, File, To and Accept are the arguments of those kinds of step that need one.
	Text, File, To string
	Accept         bool
	// Nth chooses among controls with the same name, counting from 1.
	Nth int
	// Stale makes the step use the previous view instead of reading the page again.
	Stale bool
	// Expect is "error" if the step must fail, "any" if it may fail, and "" if it must succeed.
	Expect string
}

// Cases returns all the cases of the gauntlet.
func Cases(t *testing.T) []Case {
	root, err := fs.Sub(gauntlet, "gauntlet")
	if err != nil {
		t.Fatal(err)
	}
	return CasesIn(t, root)
}

// CasesIn returns a case for each folder of root that has a case.json.
func CasesIn(t *testing.T, root fs.FS) []Case {
	files, err := fs.Glob(root, "*/case.json")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no cases (error: %v)", err)
	}
	cases := make([]Case, len(files))
	for i, file := range files {
		cases[i].Name = path.Dir(file)
		cases[i].folder, err = fs.Sub(root, cases[i].Name)
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(cases[i].File(t, "case.json"), &cases[i]); err != nil {
			t.Fatal(err)
		}
	}
	return cases
}

// File returns the content of a file in the case's folder.
func (c Case) File(t *testing.T, name string) []byte {
	content, err := fs.ReadFile(c.folder, name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// Path returns the URL path at which a Site serves the page of a case of the gauntlet.
func (c Case) Path() string { return "/cases/" + c.Name + "/index.html" }

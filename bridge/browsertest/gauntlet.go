package browsertest

import (
	"embed"
	"encoding/json"
	"io/fs"
	"testing"
)

//go:embed gauntlet
var gauntlet embed.FS

// Case is a small page with one thing that trips browser agents, and the steps to take on it.
// It passes when every step holds, every event in Reports has arrived, and none in Never has.
type Case struct {
	Name           string
	Steps          []Step
	Reports, Never []string
}

// Step is what an agent does next, knowing only the view.
type Step struct {
	Do, Name, Text, File, To string
	Accept                   bool
	// Nth picks among equal names, from 1.
	Nth int
	// Stale reuses the view that was last read.
	Stale bool
	// Expect is "error" if the step must fail, and "any" if it may.
	Expect string
}

// Cases reads the gauntlet.
func Cases(t *testing.T) []Case {
	folders, err := fs.ReadDir(gauntlet, "gauntlet")
	if err != nil {
		t.Fatal(err)
	}
	cases := make([]Case, len(folders))
	for i, folder := range folders {
		cases[i].Name = folder.Name()
		if err := json.Unmarshal(cases[i].File(t, "case.json"), &cases[i]); err != nil {
			t.Fatal(err)
		}
	}
	return cases
}

// File reads one of the case's files.
func (c Case) File(t *testing.T, name string) []byte {
	content, err := fs.ReadFile(gauntlet, "gauntlet/"+c.Name+"/"+name)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

// Path is where a Site serves the case's page.
func (c Case) Path() string { return "/cases/" + c.Name + "/index.html" }

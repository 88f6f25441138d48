package source

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-sourcemap/sourcemap"
)

// sourceMap is a source map in the format of ECMA-426. An index map has several sections, and any other map has one.
type sourceMap struct {
	// base is the URL that the sources are relative to, and name is what a message calls the map.
	base, name string
	sections   []*section
}

// section is parsed when a position in it is first asked for. An index map may have thousands.
type section struct {
	Offset struct{ Line, Column int }
	Map    json.RawMessage

	consumer *sourcemap.Consumer
	contents sectionContents
}

// sectionContents is what the library leaves out of a map, or resolves differently from browsers.
type sectionContents struct {
	SourceRoot       string
	Sources          []string
	SourcesContent   []string
	IgnoreList       []int
	GoogleIgnoreList []int `json:"x_google_ignoreList"`
	Names            []json.RawMessage
	Mappings         string
}

// original is a place in a file that the developer wrote. Its line and column count from 0.
type original struct {
	url          string
	line, column int
	// text is the whole file, or "" if the map does not include it.
	text      string
	name      string
	isIgnored bool
}

func parseMap(data []byte, base, name string) (*sourceMap, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	// The format allows this first line, which keeps other sites from running the file as a script.
	if bytes.HasPrefix(data, []byte(")]}")) {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	var index struct{ Sections []*section }
	if json.Unmarshal(data, &index) != nil || slices.Contains(index.Sections, nil) {
		return nil, fmt.Errorf("%s is malformed", name)
	}
	if len(index.Sections) == 0 {
		index.Sections = []*section{{Map: data}}
	}
	return &sourceMap{base: base, name: name, sections: index.Sections}, nil
}

// find returns the original of a served line and column, both counted from 0.
func (m *sourceMap) find(line, column int) (original, error) {
	for _, s := range slices.Backward(m.sections) {
		startsLater := s.Offset.Line > line || (s.Offset.Line == line && s.Offset.Column > column)
		if startsLater {
			continue
		}
		if s.Offset.Line == line {
			column -= s.Offset.Column
		}
		found, err := s.find(line-s.Offset.Line, column)
		if errors.Is(err, errNotMapped) {
			break
		}
		if err != nil {
			return original{}, fmt.Errorf("%s is malformed", m.name)
		}
		found.url = resolveURL(m.base, found.url)
		return found, nil
	}
	return original{}, fmt.Errorf("%s has no entry for this place", m.name)
}

var errNotMapped = errors.New("the place is not mapped")

// parse hands the mappings to the library. The sources are replaced by their indexes, so that the library's answer
// leads back to the source's text and to its place in the ignore list.
func (s *section) parse() error {
	if err := json.Unmarshal(s.Map, &s.contents); err != nil {
		return err
	}
	indexes := make([]string, len(s.contents.Sources))
	for i := range indexes {
		indexes[i] = strconv.Itoa(i)
	}
	bare, err := json.Marshal(
		map[string]any{"sources": indexes, "names": s.contents.Names, "mappings": s.contents.Mappings},
	)
	if err != nil {
		return err
	}
	s.consumer, err = sourcemap.Parse("", bare)
	return err
}

func (s *section) find(line, column int) (found original, err error) {
	// The library does not check the indexes in the mappings.
	defer func() {
		if recover() != nil {
			err = errors.New("an index is out of range")
		}
	}()
	if s.consumer == nil {
		if err := s.parse(); err != nil {
			return original{}, err
		}
	}
	entry := s.lookUp(line, column)
	// Where a line has no entry, the library gives the last entry of an earlier line.
	if !entry.exists || entry == s.lookUp(line, -1) {
		return original{}, errNotMapped
	}
	index, err := strconv.Atoi(entry.source)
	if err != nil {
		return original{}, errNotMapped
	}
	found = original{url: s.contents.Sources[index], line: entry.line - 1, column: entry.column, name: entry.name}
	if root := s.contents.SourceRoot; root != "" {
		found.url = strings.TrimSuffix(root, "/") + "/" + found.url
	}
	if index < len(s.contents.SourcesContent) {
		found.text = s.contents.SourcesContent[index]
	}
	found.isIgnored = slices.Contains(s.contents.IgnoreList, index) ||
		slices.Contains(s.contents.GoogleIgnoreList, index)
	return found, nil
}

// mapEntry is the library's answer. Its line counts from 1.
type mapEntry struct {
	source, name string
	line, column int
	exists       bool
}

func (s *section) lookUp(line, column int) (entry mapEntry) {
	entry.source, entry.name, entry.line, entry.column, entry.exists = s.consumer.Source(line+1, column)
	return entry
}

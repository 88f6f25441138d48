package style

import (
	"context"
	"encoding/json"
	"net/url"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// viteFileAttribute is on each style element that Vite's development server injects. It has the file's absolute path.
const viteFileAttribute = "data-vite-dev-id"

// viteServer is the development server that a page is from.
type viteServer struct {
	// base is the URL of the project's root, and ends with a slash.
	base string
	// modules are the paths that the page has loaded, relative to base.
	modules []string
}

func findViteServer(clientURL string, resources []string) viteServer {
	server := viteServer{base: strings.TrimSuffix(clientURL, "@vite/client")}
	for _, resource := range resources {
		path, isServed := strings.CutPrefix(resource, server.base)
		path, _, _ = strings.Cut(path, "?")
		if path, err := url.PathUnescape(path); err == nil && isServed {
			server.modules = append(server.modules, path)
		}
	}
	return server
}

// viteFile is a source file whose CSS Vite has injected.
type viteFile struct {
	// path is relative to root, which is the project's folder with a slash, or "" if that is not known.
	root, path string
	url        string
	// written is the text that the developer wrote. It is "" if the server does not give it.
	written   string
	isFetched bool
}

func (v viteServer) file(id string) *viteFile {
	absolute, _, _ := strings.Cut(id, "?")
	file := &viteFile{path: absolute}
	served := "@fs/" + strings.TrimPrefix(absolute, "/")
	for _, module := range v.modules {
		root, isSame := strings.CutSuffix(absolute, "/"+module)
		if isSame && (file.root == "" || len(module) > len(file.path)) {
			file.root, file.path, served = root+"/", module, module
		}
	}
	file.url = v.base + (&url.URL{Path: served}).EscapedPath()
	return file
}

// correct turns a location in the injected CSS into one in the source file. Without css.devSourcemap there is no map,
// and Sass, PostCSS or an @import may have moved the lines, so the line is looked for in the file.
func (f *viteFile) correct(
	ctx context.Context,
	location *catalog.SourceLocation,
	injected string,
	fetch func(context.Context, string) ([]byte, error),
) {
	if location.IsMapped {
		// A map names its sources by their absolute paths, which have been taken for paths on the server.
		location.File = strings.TrimPrefix(location.File, strings.TrimPrefix(f.root, "/"))
		if inside, isAbsolute := strings.CutPrefix(location.File, "@fs/"); isAbsolute {
			location.File = "/" + inside
		}
		return
	}
	location.File = f.path
	if !f.isFetched {
		f.isFetched = true
		// The browser's request is a navigation, to which Vite sends the file as it is. To others it sends a module.
		body, _ := fetch(ctx, f.url+"?raw&import") // Without the file, the note below applies.
		f.written = string(body)
		if quoted, isModule := strings.CutPrefix(f.written, "export default "); isModule {
			_ = json.NewDecoder(strings.NewReader(quoted)).Decode(&f.written)
		}
	}
	line, isFound := findLine(injected, location.Line-1, f.written)
	if !isFound {
		location.Note = "a line of the generated CSS: for the source's, turn on CSS source maps in Vite (css.devSourcemap)"
		return
	}
	indentation := func(text string, line int) int {
		whole := strings.Split(text, "\n")[line]
		return len(whole) - len(strings.TrimLeft(whole, " \t"))
	}
	location.Column += indentation(f.written, line) - indentation(injected, location.Line-1)
	location.Line = line + 1
	location.Note = ""
}

// findLine returns the line of written that a declaration's line of generated is a copy of. Lines count from 0.
func findLine(generated string, line int, written string) (found int, isFound bool) {
	from, in := trimmedLines(generated), trimmedLines(written)
	if line >= len(from) {
		return 0, false
	}
	// CSS modules and scoped styles rename selectors, and keep the lines.
	if len(from) == len(in) && from[line] == in[line] {
		return line, true
	}
	// Otherwise the rule must be the same from its selector to this line, and occur once in each text.
	start := line
	for start > 0 && !strings.Contains(from[start], "{") {
		start--
	}
	rule := from[start : line+1]
	places := occurrences(in, rule)
	if len(places) != 1 || len(occurrences(from, rule)) != 1 {
		return 0, false
	}
	return places[0] + line - start, true
}

func trimmedLines(text string) (lines []string) {
	for line := range strings.Lines(strings.TrimRight(text, " \t\r\n")) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// occurrences returns the indexes at which part occurs in lines.
func occurrences(lines, part []string) (indexes []int) {
	for i := 0; i+len(part) <= len(lines); i++ {
		if slices.Equal(lines[i:i+len(part)], part) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

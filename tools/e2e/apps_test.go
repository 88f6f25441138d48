//go:build unix

package e2e

import (
	_ "embed"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

// installScript has the version of each app.
//
//go:embed testdata/apps/install.sh
var installScript string

// TestRealApps does a typical job in each of ten real apps, and prints how many commands and bytes each job took.
func TestRealApps(t *testing.T) {
	folder := os.Getenv("GW_TEST_APPS")
	if folder == "" {
		t.Skip("make e2e runs it")
	}
	apps := []struct {
		name, pkg, work string
		flow            func(*visitor)
	}{
		{
			"Gitea",
			"gitea",
			"register, create a repository, commit a file in Monaco, open an issue with a label and an attachment",
			useGitea,
		},
		{"TiddlyWiki", "tiddlywiki", "write and tag a tiddler, save it, find it by search", useTiddlyWiki},
		{"Swagger UI", "swagger-ui-dist", "try out a POST, read its response", useSwaggerUI},
		{
			"AG Grid",
			"ag-grid-community",
			"filter 5,000 rows to 50, sort, select and edit a row, collect them as CSV",
			useAgGrid,
		},
		{"JupyterLab", "jupyterlab", "make a notebook, run a cell, read its output, save it", useJupyterLab},
		{"DokuWiki", "dokuwiki", "write a page, upload and insert an image in a popup, save it", useDokuWiki},
		{"Django admin", "django", "add an order with tags and lines, then search, filter and mark orders", useDjango},
		{"WordPress", "wordpress", "publish a post with four kinds of block, a category and a tag", useWordPress},
		{"Node-RED", "node-red", "wire three nodes, write a function, deploy, read the debug message", useNodeRED},
		{"Streamlit", "streamlit", "upload a CSV, set five widgets, read a total and a table, save", useStreamlit},
	}
	rows := make([]string, len(apps))
	t.Cleanup(func() {
		fmt.Print("| app | work | commands | bytes |\n| --- | --- | ---: | ---: |\n", strings.Join(rows, ""))
	})
	for i, app := range apps {
		t.Run(app.pkg, func(t *testing.T) {
			v := &visitor{user: newHostOwner(t), apps: folder}
			version := regexp.MustCompile(app.pkg +
				`[@=]+([\d.]*\d)`).FindStringSubmatch(installScript)[1]
			app.flow(v)
			if !t.Failed() {
				rows[i] = fmt.Sprintf("| %s %s | %s | %d | %d |\n",
					app.name, version, app.work, len(v.replies), len(strings.Join(v.replies, "")))
			}
		})
	}
}

func useGitea(v *visitor) {
	url, _ := v.startApp("gitea")
	v.step("browser open", url)
	v.step("act click @Register")
	v.batch("fill @Username ada", "fill @Email ada@example.com", "fill @Password "+v.token, "fill @Confirm "+v.token,
		"click '@Register Account'")
	v.awaitMark("New Repository")
	v.step("act click '@New Repository'")
	v.batch("fill '@Repository Name' notes", "select '@Issue Labels' Default", "check @Initialize",
		"click '@Create Repository'")

	const program = "def hi():\n    print(\"hi (there)\")\nhi()\n"
	v.step("act select '@Add File' 'New File'")
	v.awaitMark("Editor content")
	v.batch("fill '@Name your file' hello.py", "fill '@Editor content' '"+program+"'", "click '@Commit Changes'")

	v.step("act click", v.markAt(`"Code" highlighted\] MARK "Issues"`))
	v.step("act click '@New Issue'")
	v.awaitMark("Drop files")
	v.write("trace.txt", "a trace")
	reply := v.batch("fill @Title 'Wrong greeting'",
		"fill '@Leave a comment' 'See the trace.'", "upload '@Drop files' trace.txt",
		"select "+v.markAt(`MARK combobox [^\]]*"Labels"`)+" bug", "click '@Create Issue'")
	v.has(reply, "/ada/notes/issues/1")

	v.has(httpBody(url+"/ada/notes/raw/branch/main/hello.py"), program)
	v.has(httpBody(url+"/api/v1/repos/ada/notes/issues/1"),
		`"title":"Wrong greeting"`, `"body":"See the trace."`, `"name":"bug"`, `"name":"trace.txt","size":7`)
}

func useTiddlyWiki(v *visitor) {
	url, state := v.startApp("tiddlywiki")
	v.step("browser open", url)
	v.step("act click '@new tiddler'")
	v.batch("fill "+v.markAt(`MARK textbox [^\]]*value="New Tiddler"`)+" Lisbon",
		"fill '@Type the text' 'Ride the //tram// to Belem.'", "fill '@tag name' travel")
	// This needs a second batch: typing a tag redraws "add", which makes its mark stale.
	v.batch("click @add", "click '@Confirm changes'")
	v.has(v.step("act fill", v.markAt(`MARK searchbox`), "tram"), "1 matches", `"Lisbon"]`)

	v.has(v.awaitFileContaining(state+"/tiddlers/Lisbon.tid", "Ride the //tram// to Belem."), "tags: travel\n")
}

func useSwaggerUI(v *visitor) {
	url, posted := v.servePage("swagger.html", "/pets")
	v.step("browser open", url)
	v.step("act click '@POST /pets'")
	v.step("act click '@Try it out'")
	reply := v.batch("select "+v.markAt(`shelter .*MARK combobox`)+" south",
		"fill "+v.markAt(`MARK textbox`)+` '{"name":"Rex","age":3}'`, "click @Execute")
	v.has(reply, "201", `"id": 4711`)

	v.awaitPost(posted, `/pets?shelter=south {"name":"Rex","age":3}`)
}

func useAgGrid(v *visitor) {
	url, posted := v.servePage("grid.html", "/orders")
	v.step("browser open", url)
	v.step("act click", v.markAt(`MARK[^\]]*filter[^|]*"Customer"`))
	v.lacks(removedLines.ReplaceAllString(v.step("act fill '@Filter Value' 'Customer 42'"), ""), "Lisbon")
	v.batch("press Escape", "click @Total")
	v.batch("check "+v.markAt(`MARK checkbox[^|]*\| [^|]*"543"`),
		"dblclick "+v.markAt(`"543".*\| MARK gridcell ""`), "type rush", "press Enter")

	rows := strings.Split(strings.TrimSpace(v.step("extract collect --format csv")), "\n")
	if len(rows) != 51 {
		v.Fatalf("got %d lines, want a header and 50 rows", len(rows))
	}
	v.equal(rows[1]+" "+rows[50], "true,543,Customer 42,Quito,54,rush false,3243,Customer 42,Quito,4954,")
	v.awaitPost(posted, `/orders {"order":543,"customer":"Customer 42","city":"Quito","total":54,"note":"rush"}`)
}

func useJupyterLab(v *visitor) {
	url, state := v.startApp("jupyterlab")
	v.step("browser open", url+"/lab?token="+v.token)
	v.awaitMark("Python 3")
	v.step("act click '@Python 3' --await-text '| Idle' --timeout 1m")
	reply := v.step("act batch --await-text '[1]:'",
		"fill "+v.markAt(`MARK textbox`)+" 'print(sum(range(101)))'", v.withMarks("click '@Run this cell'"))
	v.has(reply, "5050")
	v.step("act click '@Save and create checkpoint'")
	v.batch("fill '@File name' sums.ipynb", "click '@Rename and Save'")

	v.has(v.awaitFileContaining(state+"/sums.ipynb", `"5050\n"`), `"print(sum(range(101)))"`)
}

func useDokuWiki(v *visitor) {
	url, state := v.startApp("dokuwiki")
	picture := v.writePicture("map.png")

	v.step("browser open", url+"/doku.php")
	v.step("act click '@Create this page'")
	opened := v.batch("fill "+v.markAt(`MARK textbox [^\]]*wikitext`)+" 'The **route**: '", "click '@Add Images'")
	v.step("browser switch", regexp.MustCompile(`tab_\d+`).FindString(opened))
	v.step("act upload '@Choose File' map.png")
	v.step("act click @Upload")
	v.step("act click @Done")
	v.step("act click @map.png")
	v.step("act click @Insert")
	v.has(v.step("act click @Save"), "The route:", "map.png")

	v.has(v.read(state+"/data/pages/start.txt"), "The **route**: {{:map.png")
	if v.read(state+"/data/media/map.png") != picture {
		v.Error("the wiki's image differs from the one uploaded")
	}
}

package e2e

import (
	"path/filepath"
	"testing"
)

const folderPage = `<input type=file webkitdirectory aria-label=Album onchange="show(this)">
	<input type=file multiple aria-label=Files onchange="show(this)">
	<button onclick="pick()">Pick</button>
	<div aria-label=Zone role=region style="height:80px" ondragover="event.preventDefault()"
	ondrop="dropped(event)">Drop here</div>
	<script>
	function show(input) {
		log([...input.files].map((file) => file.webkitRelativePath).sort());
		input.value = "";
	}
	function pick() {
		const input = Object.assign(document.createElement("input"), {type: "file", webkitdirectory: true});
		input.onchange = () => show(input);
		input.click();
	}
	function dropped(event) {
		event.preventDefault();
		event.dataTransfer.items[0].webkitGetAsEntry().createReader().readEntries((entries) => {
			document.body.append("Dropped " + entries.map((entry) => entry.name).sort());
		});
	}
	</script>`

func TestAFolderIsUploadedWhole(t *testing.T) {
	u := newUser(t)
	u.makeFolders("trip/day", "empty")
	u.write("trip/a.txt", "a")
	u.write("trip/day/b.txt", "b")
	u.open(folderPage)
	for _, target := range []string{"Album", "Pick"} {
		u.has(u.refused("VALUE_MISMATCH", "act upload --name", target, "trip/a.txt"), "takes one folder")
		u.refused("VALUE_MISMATCH", "act upload --name", target, "trip", "trip/day")
		u.has(u.refused("BAD_REQUEST", "act upload --name", target, "empty"), "no files")
		u.has(u.do("act upload --name", target, "trip"), `the folder "trip", with 2 files`)
	}
	u.has(u.refused("BAD_REQUEST", "act upload --name Files trip"), "is a folder")
	u.logged("trip/a.txt,trip/day/b.txt; trip/a.txt,trip/day/b.txt")
	u.do("act upload --name Zone trip --await-text 'Dropped a.txt,day'")

	u.open(`<input type=file webkitdirectory aria-label=Album>`)
	u.symlink(filepath.Join(u.folder, "trip"), "trip/day/loop")
	for range 2 {
		u.has(u.do("act upload --name Album trip"), "with 2 files")
	}
}

func TestEveryFileOfAFolderIsSubjectToThePolicy(t *testing.T) {
	u := newUser(t)
	u.makeFolders("trip", "other", "leaky")
	u.write("trip/a.txt", "a")
	u.write("leaky/a.txt", "a")
	u.symlink(filepath.Join(u.folder, "other"), "trip/more")
	u.symlink(filepath.Join(u.home, "host.log"), "other/log")
	u.symlink(t.TempDir(), "leaky/outside")
	u.open(folderPage)
	u.refused("FORBIDDEN", "act upload --name Album trip")
	u.refused("FORBIDDEN", "act upload --name Zone trip")
	refusal, _ := u.connectMCP().call("act", args{"action": "upload", "name": "Album", "files": []string{"leaky"}})
	u.has(refusal, "OUTSIDE_FOLDERS", "leaky/outside")
	u.logged("")
}

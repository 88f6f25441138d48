package e2e

import (
	"net/http"
	"os"
	"testing"

	"gateway/bridge/browsertest"
)

// TestLibraryWidgets works the widgets of real component libraries. The cases are built from testdata/widgets.
func TestLibraryWidgets(t *testing.T) {
	folder := os.Getenv("GW_TEST_WIDGETS")
	if folder == "" {
		t.Skip("make widgets runs it")
	}
	t.Parallel()
	files := os.DirFS(folder)
	for _, c := range browsertest.CasesIn(t, files) {
		t.Run(c.Name, func(t *testing.T) {
			u := newUser(t)
			u.site.Mux.Handle("/widgets/", http.StripPrefix("/widgets", http.FileServerFS(files)))
			(&agent{user: u, drive: shellDriver(u), Case: c}).runCaseAt("/widgets/" + c.Name + "/")
		})
	}
}

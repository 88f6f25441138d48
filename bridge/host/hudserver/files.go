package hudserver

import (
	"cmp"
	"net/http"

	"gateway/bridge/host/api"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

// maxChosenBytes limits the files that the person chooses at one time. The HUD checks it too, in hud/src/files.tsx.
const maxChosenBytes = 2 << 30

// receiveFiles serves POST /files, which brings the files that the person has chosen for a page. The reply's message is
// the ID by which the HUD then has them given to the page.
func (s *Server) receiveFiles(w http.ResponseWriter, r *http.Request) {
	id, err := s.saveFiles(w, r)
	api.WriteReply(w, &catalog.MessageResult{Message: id}, err, s.Redactor.ForLogs())
}

func (s *Server) saveFiles(w http.ResponseWriter, r *http.Request) (id string, err error) {
	running := s.Supervisor.Running()
	if running == nil || running.Traits().Remote {
		return "", problem.New(problem.NotSupported, "files can be given only to a browser on Gateway's machine")
	}
	if r.ContentLength > maxChosenBytes {
		return "", problem.New(problem.BadRequest, "the files are over the limit of %d GiB", maxChosenBytes>>30)
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxChosenBytes)
	form, err := r.MultipartReader()
	if err != nil {
		return "", problem.New(problem.BadRequest, "the files must come as a form: %v", err)
	}
	return s.Chosen.Save(cmp.Or(running.Traits().Folder, s.Home.Path()), form)
}

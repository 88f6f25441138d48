package browser

import (
	"os"
	"path/filepath"
	"sync"

	"gateway/libs/home"
)

// downloadStaging lets a confined browser download, although it cannot write to the host's download folders. Each of
// those folders has a stand-in that the browser can write to, and a finished file is moved from there.
//
// It is safe for concurrent use. A nil downloadStaging stands for a browser that needs none.
type downloadStaging struct {
	root string

	mu sync.Mutex
	// standIns maps each download folder to its stand-in.
	standIns map[string]string
}

// newDownloadStaging stages downloads inside a folder that the browser can write to.
func newDownloadStaging(browserFolder string) *downloadStaging {
	staging := &downloadStaging{root: filepath.Join(browserFolder, "downloads"), standIns: map[string]string{}}
	staging.clear()
	return staging
}

// folderFor returns the folder that the browser is to write to, for files that belong in downloadFolder.
func (s *downloadStaging) folderFor(downloadFolder string) (string, error) {
	if s == nil || downloadFolder == "" {
		return downloadFolder, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if standIn, exists := s.standIns[downloadFolder]; exists {
		return standIn, nil
	}
	if _, err := home.Dir(s.root).Make(); err != nil {
		return "", err
	}
	standIn, err := os.MkdirTemp(s.root, "")
	if err == nil {
		s.standIns[downloadFolder] = standIn
	}
	return standIn, err
}

// deliver moves a finished download to the folder that it belongs in. A download that cannot be moved is missing
// there, and so counts as failed.
func (s *downloadStaging) deliver(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for downloadFolder, standIn := range s.standIns {
		_ = moveFile(filepath.Join(standIn, id), filepath.Join(downloadFolder, id))
	}
}

// clear deletes the unfinished downloads.
func (s *downloadStaging) clear() {
	if s != nil {
		_ = os.RemoveAll(s.root) // The next browser tries again.
	}
}

// moveFile moves a file, also to another file system.
func moveFile(from, to string) error {
	if os.Rename(from, to) == nil {
		return nil
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer os.Remove(from)
	defer source.Close()
	return home.WriteStream(to, source)
}

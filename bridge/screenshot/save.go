package screenshot

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"time"

	"gateway/libs/catalog"
	"gateway/libs/home"
)

const filesKept = 50

// Save writes a picture into the state folder, which keeps only the latest ones.
func Save(dir home.Dir, shot *catalog.Screenshot) error {
	folder, err := dir.Make("screenshots")
	if err != nil {
		return err
	}
	file, err := os.CreateTemp(folder, time.Now().UTC().Format("20060102-150405.000")+"-*."+strings.TrimPrefix(shot.MimeType, "image/"))
	if err != nil {
		return err
	}
	shot.FilePath = file.Name()
	_, err = file.Write(shot.Image)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	saved, err := os.ReadDir(folder)
	for _, old := range saved[:max(0, len(saved)-filesKept)] {
		_ = os.Remove(filepath.Join(folder, old.Name())) // Another session may have got there first.
	}
	return err
}

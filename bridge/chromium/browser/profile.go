package browser

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"gateway/libs/home"
)

// initialPreferences turns off three features in a new profile:
//
//   - Address and card autofill, whose popups take an agent's keys and cost time in every field.
//   - Saving passwords, which would keep a copy of a secret.
//   - Preloading, whose requests bypass the domain rules.
const initialPreferences = `{"autofill":{"profile_enabled":false,"credit_card_enabled":false},` +
	`"credentials_enable_service":false,` +
	`"net":{"network_prediction_options":2}}`

// seedProfile gives a new profile its initial preferences. An existing profile keeps what the person has chosen.
func seedProfile(dir home.Dir) error {
	folder, err := dir.Make("profile", "Default")
	if err != nil {
		return err
	}
	path := filepath.Join(folder, "Preferences")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return home.WriteFile(path, []byte(initialPreferences))
}

// removeLeftovers removes the log and the lock files of an earlier browser. That browser cannot still be running,
// because this host holds the lock of the state folder.
func removeLeftovers(dir home.Dir) {
	leftovers := []string{dir.Path(logName)}
	if socket, err := os.Readlink(dir.Path("profile", "SingletonSocket")); err == nil {
		socketFolder := filepath.Dir(socket)
		leftovers = append(leftovers, socket, filepath.Join(socketFolder, "SingletonCookie"), socketFolder)
	}
	for _, name := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		leftovers = append(leftovers, dir.Path("profile", name))
	}
	for _, path := range leftovers {
		_ = os.Remove(path) // A browser that has exited cleanly leaves no lock files.
	}
}

package browser

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"gateway/libs/home"
)

// firstPreferences turn off address and card autofill, whose popups take an agent's keys and cost time in every field;
// the saving of passwords, which would keep a secret; and preloading, whose requests pass the domain rules by.
const firstPreferences = `{"autofill":{"profile_enabled":false,"credit_card_enabled":false},"credentials_enable_service":false,"net":{"network_prediction_options":2}}`

// seedProfile gives a new profile its first settings, which are the person's to change afterwards.
func seedProfile(dir home.Dir) error {
	folder, err := dir.Make("profile", "Default")
	if err != nil {
		return err
	}
	path := filepath.Join(folder, "Preferences")
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return home.WriteFile(path, []byte(firstPreferences))
}

// clearLeftovers removes the log and the locks of an earlier browser. The host's own lock says that it has gone.
func clearLeftovers(dir home.Dir) {
	leftovers := []string{dir.Path(logName)}
	if socket, err := os.Readlink(dir.Path("profile", "SingletonSocket")); err == nil {
		leftovers = append(
			leftovers,
			socket,
			filepath.Join(filepath.Dir(socket), "SingletonCookie"),
			filepath.Dir(socket),
		)
	}
	for _, name := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		leftovers = append(leftovers, dir.Path("profile", name))
	}
	for _, path := range leftovers {
		_ = os.Remove(path) // After a clean end there are none.
	}
}

package browser

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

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

// prepareProfile makes a profile ready for a browser to start with it.
func prepareProfile(profile string, authorities [][]byte) error {
	folder, err := home.Dir(profile).Make("Default")
	if err != nil {
		return err
	}
	removeLocks(profile)
	path := filepath.Join(folder, "Preferences")
	stored, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	updated, err := updatePreferences(stored, authorities)
	if err != nil || updated == nil {
		return err
	}
	return home.WriteFile(path, updated)
}

// updatePreferences returns a profile's preferences with exactly the given certificate authorities, or nil if nothing
// needs to change. All else that the person has chosen stays. A new or damaged profile gets the initial preferences.
//
// The preference is the one behind Chrome's policy CACertificates, so the browser verifies the whole chain and the
// host name. The flag --ignore-certificate-errors-spki-list would not: it passes any chain that lists the authority.
func updatePreferences(stored []byte, authorities [][]byte) ([]byte, error) {
	var preferences map[string]any
	decoder := json.NewDecoder(bytes.NewReader(stored))
	decoder.UseNumber()
	isUsable := decoder.Decode(&preferences) == nil && preferences != nil
	if !isUsable {
		preferences = nil
		if err := json.Unmarshal([]byte(initialPreferences), &preferences); err != nil {
			return nil, err
		}
	}
	wanted := []any{}
	for _, authority := range authorities {
		wanted = append(wanted, base64.StdEncoding.EncodeToString(authority))
	}
	certificates, _ := preferences["certificates"].(map[string]any)
	trusted, _ := certificates["ca_certificates"].([]any)
	if isUsable && slices.Equal(trusted, wanted) {
		return nil, nil
	}
	if certificates == nil {
		certificates = map[string]any{}
	}
	certificates["ca_certificates"] = wanted
	preferences["certificates"] = certificates
	return json.Marshal(preferences)
}

// removeLocks removes the lock files of an earlier browser. That browser cannot still be running, because this host
// holds the lock of the state folder.
func removeLocks(profile string) {
	var leftovers []string
	if socket, err := os.Readlink(filepath.Join(profile, "SingletonSocket")); err == nil {
		socketFolder := filepath.Dir(socket)
		leftovers = append(leftovers, socket, filepath.Join(socketFolder, "SingletonCookie"), socketFolder)
	}
	for _, name := range []string{"SingletonLock", "SingletonSocket", "SingletonCookie"} {
		leftovers = append(leftovers, filepath.Join(profile, name))
	}
	for _, path := range leftovers {
		_ = os.Remove(path) // A browser that has exited cleanly leaves no lock files.
	}
}

package chrome

import (
	"fmt"
	"os"
	"slices"

	"gateway/libs/home"
)

// Each browser encrypts its cookies with a key of its own, and discards the cookies that it cannot decrypt. So a
// profile stays with the browser that has used it first, and another browser gets another profile.

const (
	knownFile    = "browsers.json"
	knownVersion = 1
	// mainProfile is the folder of the first browser's profile.
	mainProfile = "profile"
)

// knownBrowsers is the content of knownFile: the browsers that have started, in the order in which to try them.
type knownBrowsers struct {
	Version  int            `json:"version"`
	Browsers []knownBrowser `json:"browsers"`
}

type knownBrowser struct {
	Program string `json:"program"`
	// Profile is the name of the browser's profile folder.
	Profile string `json:"profile"`
}

// readKnown returns no browsers if the file is missing or damaged. They are then found again.
func readKnown(dir home.Dir) knownBrowsers {
	var known knownBrowsers
	if dir.ReadJSON(knownFile, &known) != nil {
		return knownBrowsers{}
	}
	return known
}

// rank returns a program's place in the list. All unknown programs share the last place.
func (k knownBrowsers) rank(program string) int {
	index := slices.IndexFunc(k.Browsers, func(known knownBrowser) bool { return known.Program == program })
	if index < 0 {
		return len(k.Browsers)
	}
	return index
}

// profileOf returns the name of a program's profile folder. An unknown program gets the first name that is free.
func (k knownBrowsers) profileOf(program string) string {
	if index := k.rank(program); index < len(k.Browsers) {
		return k.Browsers[index].Profile
	}
	return k.freeProfile(1)
}

// freeProfile returns the first profile name, from the given number on, that no known browser has.
func (k knownBrowsers) freeProfile(number int) string {
	for ; ; number++ {
		name := mainProfile
		if number > 1 {
			name = fmt.Sprintf("%s-%d", mainProfile, number)
		}
		if !slices.ContainsFunc(k.Browsers, func(known knownBrowser) bool { return known.Profile == name }) {
			return name
		}
	}
}

func (k knownBrowsers) write(dir home.Dir) error {
	k.Version = knownVersion
	if _, err := dir.Make(); err != nil {
		return err
	}
	return dir.WriteJSON(knownFile, k)
}

// Remember records that a browser has started. From then on it is tried before the browsers that never have.
func Remember(dir home.Dir, browser Browser) error {
	known := readKnown(dir)
	if browser.IsNamed || known.rank(browser.Program) < len(known.Browsers) {
		return nil
	}
	known.Browsers = append(known.Browsers, knownBrowser{browser.Program, known.profileOf(browser.Program)})
	return known.write(dir)
}

// Prefer makes a program the first one to be tried.
func Prefer(dir home.Dir, program string) error {
	known := readKnown(dir)
	preferred := knownBrowser{program, known.profileOf(program)}
	if index := known.rank(program); index < len(known.Browsers) {
		known.Browsers = slices.Delete(known.Browsers, index, index+1)
	} else if hasMainProfile(dir) {
		preferred.Profile = known.freeProfile(2)
	}
	known.Browsers = slices.Insert(known.Browsers, 0, preferred)
	return known.write(dir)
}

// hasMainProfile reports whether some browser has run with the main profile.
func hasMainProfile(dir home.Dir) bool {
	_, err := os.Stat(dir.Path(mainProfile, "Local State"))
	return err == nil
}

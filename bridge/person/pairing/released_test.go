package pairing

import (
	"net/http"
	"testing"

	"gateway/libs/home"
)

func TestAPairingOfTheReleasedVersionStillHolds(t *testing.T) {
	extension := &Extension{Home: home.Dir("testdata/released")}
	// It counts as listening already, so that the test needs no particular port.
	extension.server = &http.Server{}
	if err := extension.Start(); err != nil {
		t.Fatal(err)
	}
	if extension.Admit("5FI7KA6HY6DZUYXOO7HFVA5AB7", false) == nil || extension.Admit("another token", false) != nil {
		t.Error("its token is not the only one that is admitted")
	}
}

package pairing

import (
	"net/http"
	"testing"

	"gateway/libs/home"
)

func TestAPairingOfTheReleasedVersionStillHolds(t *testing.T) {
	extension := &Extension{Home: home.Dir("testdata/released")}
	// Pretend that the listener is open, so that the test does not need the saved port.
	extension.server = &http.Server{}
	if err := extension.Start(); err != nil {
		t.Fatal(err)
	}
	if extension.Admit("5FI7KA6HY6DZUYXOO7HFVA5AB7", false) == nil {
		t.Error("the saved pairing's token was refused")
	}
	if extension.Admit("another token", false) != nil {
		t.Error("a wrong token was admitted")
	}
}

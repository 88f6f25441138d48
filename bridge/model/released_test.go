package model

import "testing"

func TestAModelOfTheReleasedVersionIsStillInstalled(t *testing.T) {
	got, err := Folder{"testdata/released"}.Installed()
	want := Installed{Version: 1, Name: "Xenova/all-MiniLM-L6-v2", ID: "8faaae8d8d5a", Dimensions: 384}
	if err != nil || got != want {
		t.Errorf("Installed() = %+v, %v; want %+v", got, err, want)
	}
}

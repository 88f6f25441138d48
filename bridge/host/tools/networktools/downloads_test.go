package networktools

import (
	"slices"
	"testing"

	"gateway/libs/catalog"
)

func TestWhichDownloadsAWaitIsAbout(t *testing.T) {
	const actionTime = 100
	file := func(name string, startedAt int64, state string) catalog.Download {
		return catalog.Download{Filename: name, URL: "https://a.test/" + name, StartedAt: startedAt, State: state}
	}
	olderRunning := file("older", actionTime-1, catalog.Downloading)
	olderDone := file("older", actionTime-1, catalog.Downloaded)
	newer := file("newer", actionTime, catalog.Downloaded)
	fromEarlierHost := catalog.Download{Filename: "left", StartedAt: actionTime, State: catalog.Downloaded}
	for _, tc := range []struct {
		name  string
		polls [][]catalog.Download
		// want names the downloads that the last poll selects.
		want []string
	}{
		{"finished before the wait", [][]catalog.Download{{olderDone}}, nil},
		{"finished during the wait", [][]catalog.Download{{olderRunning}, {olderDone}}, []string{"older"}},
		{"the action's own comes first", [][]catalog.Download{{olderRunning, newer}}, []string{"newer"}},
		{"a file of an earlier host", [][]catalog.Download{{fromEarlierHost}}, nil},
	} {
		watch := downloadWatch{actionTime: actionTime, seenRunning: map[string]bool{}}
		var selected []catalog.Download
		for _, all := range tc.polls {
			selected = watch.selectFrom(all)
		}
		var got []string
		for _, download := range selected {
			got = append(got, download.Filename)
		}
		if !slices.Equal(got, tc.want) {
			t.Errorf("%s: selected %v, want %v", tc.name, got, tc.want)
		}
	}
}

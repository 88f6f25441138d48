package catalog

import (
	"fmt"

	"gateway/libs/textfmt"
)

// ListDownloads lists downloaded files.
var ListDownloads = declare[DownloadsArgs, Downloads](Entry{
	Name:   "list_downloads",
	Topic:  network,
	Help:   "List downloads, with their paths and progress.",
	Traits: Traits{ReadOnly: true, HUD: true},
})

// DownloadsArgs are the arguments of list_downloads.
type DownloadsArgs struct {
	Wait      bool `json:"wait,omitempty" help:"until the last action's download has ended"`
	TimeoutMs *int `json:"timeout_ms,omitempty" also:"timeout" doc:"how long to wait, in milliseconds; default 60000"`
}

// The states of a Download.
const (
	Downloading    = "in_progress"
	Downloaded     = "completed"
	DownloadFailed = "failed"
)

// Download is a file that the browser has fetched or is fetching. Nothing is at Path until it is complete.
type Download struct {
	Filename string `json:"filename"`
	Path     string `json:"path"`
	URL      string `json:"url,omitempty"`
	State    string `json:"state"`
	Received int64  `json:"receivedBytes"`
	// Total is 0 while it is not known.
	Total     int64 `json:"totalBytes"`
	StartedAt int64 `json:"startedAt"`
}

func (d Download) String() string {
	switch {
	case d.State == Downloaded:
		return fmt.Sprintf("%s (%s)", d.Path, textfmt.Size(d.Received))
	case d.State == DownloadFailed:
		return fmt.Sprintf("%s failed after %s", d.Filename, textfmt.Size(d.Received))
	case d.Total > 0:
		return fmt.Sprintf("%s is at %d%% of %s", d.Filename, d.Received*100/d.Total, textfmt.Size(d.Total))
	}
	return fmt.Sprintf("%s is at %s", d.Filename, textfmt.Size(d.Received))
}

// Downloads is the result of list_downloads, oldest first.
type Downloads struct {
	Status
	Downloads []Download `json:"downloads"`
}

// Text implements Result.
func (d *Downloads) Text() string {
	return listKeepingLast(d.Downloads, "no downloads", Download.String)
}

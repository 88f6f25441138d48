package networktools

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gateway/bridge/host/tools"
	"gateway/bridge/tab/page"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	defaultDownloadTimeout = time.Minute
	downloadPollInterval   = 25 * time.Millisecond
	maxDownloadsListed     = 200
)

func listDownloads(ctx context.Context, call tools.Call, args catalog.DownloadsArgs) (*catalog.Downloads, error) {
	if args.Wait {
		return awaitDownloads(ctx, call, wait.Millis(args.TimeoutMs, defaultDownloadTimeout))
	}
	all := call.Session.Downloads.List(call.Session.Name)
	return &catalog.Downloads{Downloads: all[max(0, len(all)-maxDownloadsListed):]}, nil
}

// awaitDownloads waits until a download has begun and all that downloadWatch selects have ended.
func awaitDownloads(ctx context.Context, call tools.Call, timeout time.Duration) (*catalog.Downloads, error) {
	watch := downloadWatch{actionTime: lastActionTime(call), seenRunning: map[string]bool{}}
	deadline := time.Now().Add(timeout)
	for {
		downloads := watch.selectFrom(call.Session.Downloads.List(call.Session.Name))
		result := &catalog.Downloads{Downloads: downloads}
		running := indexOfState(downloads, catalog.Downloading)
		failed := indexOfState(downloads, catalog.DownloadFailed)
		status := "no download has begun"
		switch {
		case running >= 0:
			status = downloads[running].String()
		case failed >= 0:
			return result, problem.New(problem.DownloadFailed, "%s", downloads[failed]).Try("start it again")
		case len(downloads) > 0:
			return result, nil
		}
		if time.Now().After(deadline) {
			return result, problem.New(problem.Timeout, "after %d ms, %s", timeout.Milliseconds(), status).
				Try("wait again, or view the page to see whether it asks for something")
		}
		call.Progress(status)
		if err := page.Sleep(ctx, downloadPollInterval); err != nil {
			return nil, err
		}
	}
}

// indexOfState returns the index of the first download in a state, or -1.
func indexOfState(downloads []catalog.Download, state string) int {
	return slices.IndexFunc(downloads, func(d catalog.Download) bool { return d.State == state })
}

// downloadWatch decides which downloads a wait is about.
type downloadWatch struct {
	// actionTime is when the tab's latest action began, in Unix milliseconds.
	actionTime int64
	// seenRunning has the start time and URL of each download that was running at some poll.
	seenRunning map[string]bool
}

// selectFrom returns the downloads that the latest action began. If there are none, it returns the downloads that have
// been running during the wait.
func (w downloadWatch) selectFrom(all []catalog.Download) []catalog.Download {
	// A file that an earlier host downloaded has no URL.
	beganByAction := func(d catalog.Download) bool { return d.StartedAt >= w.actionTime && d.URL != "" }
	actionBeganAny := slices.ContainsFunc(all, beganByAction)
	selected := []catalog.Download{}
	for _, d := range all {
		key := fmt.Sprint(d.StartedAt, d.URL)
		if d.State == catalog.Downloading {
			w.seenRunning[key] = true
		}
		if beganByAction(d) || (!actionBeganAny && w.seenRunning[key]) {
			selected = append(selected, d)
		}
	}
	return selected
}

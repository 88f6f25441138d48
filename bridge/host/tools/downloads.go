package tools

import (
	"context"
	"fmt"
	"slices"
	"time"

	"gateway/bridge/tab/page"
	"gateway/bridge/tab/wait"
	"gateway/libs/catalog"
	"gateway/libs/problem"
)

const (
	downloadTimeout = time.Minute
	downloadPoll    = 25 * time.Millisecond
	downloadsListed = 200
)

func listDownloads(ctx context.Context, call Call, args catalog.DownloadsArgs) (*catalog.Downloads, error) {
	timeout := wait.Millis(args.TimeoutMs, downloadTimeout)
	from := lastAction(call)
	waited := map[string]bool{}
	for deadline := time.Now().Add(timeout); ; {
		all := call.Session.Downloads.List(call.Session.Name)
		if !args.Wait {
			return &catalog.Downloads{Downloads: all[max(0, len(all)-downloadsListed):]}, nil
		}
		// The wait is for those that the last action began, or else any that are still going on. A file from an earlier run has no URL.
		begun := func(d catalog.Download) bool { return d.StartedAt >= from && d.URL != "" }
		anyBegun := slices.ContainsFunc(all, begun)
		result := &catalog.Downloads{Downloads: latest(all, 0, func(d catalog.Download) bool {
			key := fmt.Sprint(d.StartedAt, d.URL)
			waited[key] = waited[key] || d.State == catalog.Downloading
			return begun(d) || !anyBegun && waited[key]
		})}
		in := func(state string) int {
			return slices.IndexFunc(result.Downloads, func(d catalog.Download) bool { return d.State == state })
		}
		status := "no download has begun"
		if going := in(catalog.Downloading); going >= 0 {
			status = result.Downloads[going].String()
		} else if broken := in(catalog.Broken); broken >= 0 {
			return result, problem.New(problem.DownloadFailed, "%s", result.Downloads[broken]).Try("start it again")
		} else if len(result.Downloads) > 0 {
			return result, nil
		}
		if time.Now().After(deadline) {
			return result, problem.New(problem.Timeout, "after %d ms, %s", timeout.Milliseconds(), status).
				Try("wait again, or view the page to see whether it asks for something")
		}
		call.Progress(status)
		if err := page.Sleep(ctx, downloadPoll); err != nil {
			return nil, err
		}
	}
}

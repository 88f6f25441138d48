package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"golang.org/x/sync/errgroup"

	"gateway/libs/catalog"
)

const (
	episodes = 10
	// drivers is how many tasks run at once. A drive spends most of its time waiting for evidence, and none is timed.
	drivers = 4
)

// The planner was developed on the first set.
var taskSets = []struct{ name, tasks string }{
	{"developed on", `click-button click-link click-checkboxes click-option click-dialog click-dialog-2 click-tab
		click-tab-2 click-collapsible click-widget click-button-sequence click-test-2 choose-list
		click-scroll-list enter-text enter-password enter-date focus-text focus-text-2 login-user
		multi-layouts navigate-tree use-autocomplete search-engine email-inbox-delete`},
	{"others", `click-test click-test-transfer click-checkboxes-large click-checkboxes-transfer
		click-checkboxes-soft click-collapsible-2 click-tab-2-hard click-tab-2-medium click-menu
		click-menu-2 enter-text-dynamic enter-text-2 enter-time login-user-popup multi-orderings
		email-inbox-important email-inbox-reply email-inbox-forward social-media use-spinner use-slider
		unicode-test form-sequence-3 choose-date-easy sign-agreement`},
}

// episodeCounts counts episodes.
type episodeCounts struct {
	rewarded int
	// done counts the episodes that ended so, and falselyDone those of them that were not rewarded.
	done, falselyDone int
}

// drive measures gw-decide drive on MiniWoB++, given each episode's own words, and no values or conditions.
func (b *bench) drive(ctx context.Context) error {
	pages := filepath.Join(b.peers, "miniwob", "html")
	if _, err := os.Stat(pages); err != nil {
		install := exec.CommandContext(ctx,
			"python3", "-m", "pip", "install", "--no-deps", "--target", b.peers, "miniwob==1.1.0")
		if output, err := install.CombinedOutput(); err != nil {
			return fmt.Errorf("pip install: %w\n%s", err, output)
		}
	}
	site := httptest.NewServer(http.FileServer(http.Dir(pages)))
	defer site.Close()
	printHeader(
		"MiniWoB++",
		"tasks",
		"rewarded",
		"said done",
		"said done, and not rewarded",
		"tasks with fewer than 10",
	)
	for _, set := range taskSets {
		tasks := strings.Fields(set.tasks)
		perTask := make([]episodeCounts, len(tasks))
		var group errgroup.Group
		group.SetLimit(drivers)
		for i, task := range tasks {
			group.Go(func() (err error) {
				perTask[i], err = b.driveTask(ctx, site.URL, task)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		var total episodeCounts
		var short []string
		for i, one := range perTask {
			total.rewarded += one.rewarded
			total.done += one.done
			total.falselyDone += one.falselyDone
			if one.rewarded < episodes {
				short = append(short, fmt.Sprint(tasks[i], " ", one.rewarded))
			}
		}
		rewarded := percent(total.rewarded, episodes*len(tasks))
		printRow(set.name, rewarded, fmt.Sprint(total.done), fmt.Sprint(total.falselyDone), strings.Join(short, ", "))
	}
	return nil
}

// driveTask runs a task's episodes in a host of its own.
func (b *bench) driveTask(ctx context.Context, site, task string) (episodeCounts, error) {
	var counts episodeCounts
	s := b.deciding(ctx, true)
	for episode := range episodes {
		driven, rewarded := s.episode(site+"/miniwob/"+task+".html", (b.seed-1)*episodes+episode)
		isDone := driven.State == catalog.DriveDone
		if isDone {
			counts.done++
		}
		if rewarded {
			counts.rewarded++
			continue
		}
		progress("%s %d: %s: %s: %s", task, episode, driven.Goal, driven.State, driven.Message)
		if isDone {
			counts.falselyDone++
		}
	}
	s.stop()
	return counts, s.err
}

func (s *shell) episode(url string, seed int) (driven catalog.DriveResult, rewarded bool) {
	const start = `Math.seedrandom("%d"); core.EPISODE_MAX_TIME = 1e6; core.startEpisodeReal();
		document.querySelector("#query").innerText`
	evaluate := func(script string) string { return strings.TrimSpace(s.gw("browser", "eval", script)) }
	s.open(url)
	var goal string
	s.check(json.Unmarshal([]byte(evaluate(fmt.Sprintf(start, seed))), &goal) == nil, "%s has no goal", url)
	if s.err != nil {
		return driven, false
	}
	// A drive that is not done exits with 1.
	command := s.command(s.ctx, filepath.Join(s.binaries, "gw-decide"), "drive", "--json", "--max-steps", "25", goal)
	output, _ := command.Output()
	s.check(json.Unmarshal(output, &driven) == nil && driven.State != "", "drive has answered %.300s", output)
	return driven, evaluate("WOB_RAW_REWARD_GLOBAL > 0") == "true"
}

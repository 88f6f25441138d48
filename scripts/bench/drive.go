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
	episodesPerTask = 10
	// parallelTasks is how many tasks run at once. A drive mostly waits for the page, and no drive is timed.
	parallelTasks = 4
)

// taskSets names the MiniWoB++ tasks. The planner was developed on the first set, so the sets are scored separately.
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

// episodeCounts counts the outcomes of episodes. An episode is one randomised instance of a task.
type episodeCounts struct {
	// rewarded counts the episodes that MiniWoB++ judged a success.
	rewarded int
	// done counts the episodes that gw-decide reported as done.
	done int
	// falselyDone counts the episodes that were reported as done but not rewarded.
	falselyDone int
}

// drive measures gw-decide drive on MiniWoB++. The goal is each episode's instruction, with no values or conditions.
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
		group.SetLimit(parallelTasks)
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
		var imperfect []string
		for i, counts := range perTask {
			total.rewarded += counts.rewarded
			total.done += counts.done
			total.falselyDone += counts.falselyDone
			if counts.rewarded < episodesPerTask {
				imperfect = append(imperfect, fmt.Sprint(tasks[i], " ", counts.rewarded))
			}
		}
		rewarded := percent(total.rewarded, episodesPerTask*len(tasks))
		imperfectList := strings.Join(imperfect, ", ")
		printRow(set.name, rewarded, fmt.Sprint(total.done), fmt.Sprint(total.falselyDone), imperfectList)
	}
	return nil
}

// driveTask runs a task's episodes in a host of its own.
func (b *bench) driveTask(ctx context.Context, site, task string) (episodeCounts, error) {
	var counts episodeCounts
	g := b.startDecider(ctx, true)
	for episode := range episodesPerTask {
		seed := (b.seed-1)*episodesPerTask + episode
		result, rewarded := g.runEpisode(site+"/miniwob/"+task+".html", seed)
		isDone := result.State == catalog.DriveDone
		if isDone {
			counts.done++
		}
		if rewarded {
			counts.rewarded++
			continue
		}
		progress("%s %d: %s: %s: %s", task, episode, result.Goal, result.State, result.Message)
		if isDone {
			counts.falselyDone++
		}
	}
	g.stop()
	return counts, g.err
}

// runEpisode starts the episode with the given seed, has gw-decide drive it, and asks the page for its verdict.
func (g *gatewayCLI) runEpisode(url string, seed int) (result catalog.DriveResult, rewarded bool) {
	// The script lifts the episode's time limit, starts the episode, and returns its instruction.
	const startScript = `Math.seedrandom("%d"); core.EPISODE_MAX_TIME = 1e6; core.startEpisodeReal();
		document.querySelector("#query").innerText`
	evaluate := func(script string) string { return strings.TrimSpace(g.gw("browser", "eval", script)) }
	g.open(url)
	var goal string
	goalJSON := evaluate(fmt.Sprintf(startScript, seed))
	g.check(json.Unmarshal([]byte(goalJSON), &goal) == nil, "%s has no goal", url)
	if g.err != nil {
		return result, false
	}
	command := g.command(g.ctx, g.program("decide"), "drive", "--json", "--max-steps", "25", goal)
	output, _ := command.Output() // Exit status 1 only means that the goal was not reached.
	err := json.Unmarshal(output, &result)
	g.check(err == nil && result.State != "", "drive has answered %.300s", output)
	return result, evaluate("WOB_RAW_REWARD_GLOBAL > 0") == "true"
}

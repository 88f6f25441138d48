package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gateway/libs/catalog"
)

// labelledStep is a step that a person took, with the mark that they used.
type labelledStep struct {
	Goal       string          `json:"goal"`
	History    json.RawMessage `json:"history"`
	Candidates json.RawMessage `json:"candidates"`
	Part       string          `json:"part,omitempty"`
	Mark       string          `json:"mark,omitempty"`
}

// deciding starts a host with the local model, or with none.
func (b *bench) deciding(ctx context.Context, withModel bool) *shell {
	s := b.shell(newRunner(ctx))
	if withModel {
		s.env = append(s.env, "GW_MODELS="+b.models)
	}
	s.check(strings.Contains(s.gw("decide", "log"), "decisions: local") == withModel, "the model in %s is not in use", b.models)
	return s
}

func percent(count, of int) string {
	return fmt.Sprintf("%.1f%% of %d", 100*float64(count)/float64(max(1, of)), of)
}

// rank measures gw-decide rank on the decisions corpus.
func (b *bench) rank(ctx context.Context) error {
	steps, err := readCorpus[labelledStep](filepath.Join(b.corpora, "decisions", "steps-en.jsonl.gz"))
	if os.IsNotExist(err) {
		progress("rank: left out, since %s has no decisions corpus", b.corpora)
		return nil
	} else if err != nil {
		return err
	}
	steps = slices.DeleteFunc(steps, func(step labelledStep) bool { return step.Mark == "" })
	var input bytes.Buffer
	for _, step := range steps {
		step.Part, step.Mark = "", ""
		err = cmp.Or(err, json.NewEncoder(&input).Encode(step))
	}
	columns := []string{"all", "ind", "ood", "under 0.25", "0.25 to 0.45", "0.45 to 0.7", "from 0.7"}
	printHeader("The right element, by part and by confidence", append(append([]string{"back end"}, columns...), "ms a step")...)
	for _, backend := range []string{"builtin", "local"} {
		s := b.deciding(ctx, backend == "local")
		command := s.command(ctx, filepath.Join(b.binaries, "gw-decide"), "rank")
		command.Stdin = bytes.NewReader(input.Bytes())
		var output []byte
		millis := timed(func() { output, err = command.Output() })
		if s.stop(); cmp.Or(s.err, err) != nil {
			return cmp.Or(s.err, err)
		}
		right, total, answers := map[string]int{}, map[string]int{}, json.NewDecoder(bytes.NewReader(output))
		for _, step := range steps {
			var got catalog.Ranked
			if err := answers.Decode(&got); err != nil {
				return err
			}
			band, _ := slices.BinarySearch([]float64{0.2499, 0.4499, 0.6999}, got.Confidence)
			for _, column := range []string{"all", step.Part, columns[3+band]} {
				if total[column]++; got.Mark.Text() == step.Mark {
					right[column]++
				}
			}
		}
		var cells []string
		for _, column := range columns {
			cells = append(cells, percent(right[column], total[column]))
		}
		printRow(backend, append(cells, figure(millis/float64(len(steps))))...)
	}
	return nil
}

const episodes = 10

// The planner was developed on the first set.
var taskSets = [][2]string{
	{"developed on", `click-button click-link click-checkboxes click-option click-dialog click-dialog-2 click-tab click-tab-2 click-collapsible click-widget
		click-button-sequence click-test-2 choose-list click-scroll-list enter-text enter-password enter-date focus-text focus-text-2 login-user multi-layouts
		navigate-tree use-autocomplete search-engine email-inbox-delete`},
	{"others", `click-test click-test-transfer click-checkboxes-large click-checkboxes-transfer click-checkboxes-soft click-collapsible-2 click-tab-2-hard click-tab-2-medium
		click-menu click-menu-2 enter-text-dynamic enter-text-2 enter-time login-user-popup multi-orderings email-inbox-important email-inbox-reply email-inbox-forward
		social-media use-spinner use-slider unicode-test form-sequence-3 choose-date-easy sign-agreement`},
}

// drive measures gw-decide drive on MiniWoB++, given each episode's own words and no values.
func (b *bench) drive(ctx context.Context) error {
	pages := filepath.Join(b.peers, "miniwob", "html")
	if _, err := os.Stat(pages); err != nil {
		if output, err := exec.CommandContext(ctx, "python3", "-m", "pip", "install", "--no-deps", "--target", b.peers, "miniwob==1.1.0").CombinedOutput(); err != nil {
			return fmt.Errorf("pip install: %w\n%s", err, output)
		}
	}
	site := httptest.NewServer(http.FileServer(http.Dir(pages)))
	defer site.Close()
	s := b.deciding(ctx, true)
	printHeader("MiniWoB++", "tasks", "rewarded", "said done, and not rewarded", "ms an episode", "tasks with fewer than 10")
	for _, set := range taskSets {
		tasks, won, claimed, times := strings.Fields(set[1]), 0, 0, samples{}
		var short []string
		for _, task := range tasks {
			before := won
			for episode := range episodes {
				driven, rewarded := s.episode(site.URL+"/miniwob/"+task+".html", (b.seed-1)*episodes+episode)
				if times.add("", float64(driven.DurationMs)); rewarded {
					won++
				} else if progress("%s %d: %s: %s: %s", task, episode, driven.Goal, driven.State, driven.Message); driven.State == catalog.DriveDone {
					claimed++
				}
			}
			if won-before < episodes {
				short = append(short, fmt.Sprint(task, " ", won-before))
			}
		}
		printRow(set[0], percent(won, episodes*len(tasks)), fmt.Sprint(claimed), figure(times.median("")), strings.Join(short, ", "))
	}
	s.stop()
	return s.err
}

func (s *shell) episode(url string, seed int) (driven catalog.Driven, rewarded bool) {
	evaluate := func(script string) string { return strings.TrimSpace(s.gw("browser", "eval", script)) }
	s.open(url)
	var goal string
	s.check(json.Unmarshal([]byte(evaluate(fmt.Sprintf(`Math.seedrandom("%d"); core.EPISODE_MAX_TIME = 1e6; core.startEpisodeReal(); document.querySelector("#query").innerText`, seed))), &goal) == nil, "%s has no goal", url)
	if s.err != nil {
		return driven, false
	}
	// A drive that is not done exits with 1.
	output, _ := s.command(s.ctx, filepath.Join(s.binaries, "gw-decide"), "drive", "--json", "--max-steps", "25", goal).Output()
	s.check(json.Unmarshal(output, &driven) == nil && driven.State != "", "drive has answered %.300s", output)
	return driven, evaluate("WOB_RAW_REWARD_GLOBAL > 0") == "true"
}

package install

import (
	"context"
	"encoding/json"
	"errors"
	"os/exec"

	"gateway/libs/chrome"
	"gateway/libs/client"
	"gateway/libs/problem"
)

// try has gw-host start a browser in the way that it does for agents. If program is "", the host chooses the browser.
func try(ctx context.Context, program string) (chrome.Trial, error) {
	var trial chrome.Trial
	host, err := client.Program("gw-host")
	if err == nil {
		var output []byte
		output, err = exec.CommandContext(ctx, host, chrome.TrialCommand, program).Output()
		err = errors.Join(err, json.Unmarshal(output, &trial))
	}
	if err != nil {
		return trial, problem.New(problem.NoHost, "gw-host, which starts the browser, cannot be run: %v", err).
			Try("run gw-browser doctor")
	}
	if trial.Error != nil {
		return trial, trial.Error
	}
	return trial, nil
}

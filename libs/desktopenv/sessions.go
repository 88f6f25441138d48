package desktopenv

import (
	"context"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"time"
)

const (
	maxAncestors   = 32
	managerTimeout = 2 * time.Second
)

// System is what the search for a desktop session reads.
type System struct {
	// OS is a value of runtime.GOOS.
	OS string
	// Root is the file system, with /proc.
	Root      fs.FS
	UserID    int
	ParentPID int
	// ManagerEnv returns the variables that the user's systemd gives to the programs that it starts.
	ManagerEnv func() Env
}

// ThisSystem returns the System of the running process.
func ThisSystem() System {
	return System{
		OS:         runtime.GOOS,
		Root:       os.DirFS("/"),
		UserID:     os.Getuid(),
		ParentPID:  os.Getppid(),
		ManagerEnv: askManager,
	}
}

// sessions yields the variables of this process's ancestors, nearest first. So it finds only what the process would
// have inherited, and never another login's desktop. It stops at another user, at another home folder, which someone
// has set in order to keep programs apart, and after an SSH login.
//
// The parent alone is not enough: it may be a launcher, or an Electron program, which overwrites its /proc/PID/environ.
func (s System) sessions(home string) iter.Seq[Env] {
	return func(yield func(Env) bool) {
		pid := strconv.Itoa(s.ParentPID)
		for range maxAncestors {
			status := s.statusOf(pid)
			if status["Uid"] != strconv.Itoa(s.UserID) {
				return
			}
			environ, _ := fs.ReadFile(s.Root, "proc/"+pid+"/environ") // One that cannot be read has nothing to give.
			env := Parse(strings.Split(string(environ), "\x00"))
			// The desktop starts after the user's systemd, and then hands its variables to it.
			if status["Name"] == "systemd" && pid != "1" {
				env = s.ManagerEnv()
			}
			hasOtherHome := env["HOME"] != "" && env["HOME"] != home
			if hasOtherHome || !yield(env) || env["SSH_CONNECTION"] != "" {
				return
			}
			pid = status["PPid"]
		}
	}
}

// statusOf returns the first word of each field of /proc/PID/status. It is empty if there is no such process.
func (s System) statusOf(pid string) map[string]string {
	text, _ := fs.ReadFile(s.Root, "proc/"+pid+"/status")
	status := map[string]string{}
	for line := range strings.Lines(string(text)) {
		name, value, _ := strings.Cut(line, ":")
		if words := strings.Fields(value); len(words) > 0 {
			status[name] = words[0]
		}
	}
	return status
}

func askManager() Env {
	ctx, cancel := context.WithTimeout(context.Background(), managerTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "systemctl", "--user", "show-environment")
	cmd.Env = []string{fmt.Sprint("XDG_RUNTIME_DIR=/run/user/", os.Getuid())}
	output, _ := cmd.Output() // Without an answer there are no variables, and a headless browser is reported later.
	return parseManagerEnv(string(output))
}

// parseManagerEnv reads what systemctl show-environment prints. It writes a value with special characters as $'…'.
func parseManagerEnv(output string) Env {
	env := Parse(strings.Split(output, "\n"))
	unescape := strings.NewReplacer(`\\`, `\`, `\'`, `'`)
	for name, value := range env {
		if quoted, isQuoted := strings.CutPrefix(value, "$'"); isQuoted {
			env[name] = unescape.Replace(strings.TrimSuffix(quoted, "'"))
		}
	}
	return env
}

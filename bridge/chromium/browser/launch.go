package browser

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/logfile"
	"gateway/libs/chrome"
	"gateway/libs/home"
	"gateway/libs/opener"
)

// HeadlessWidth and HeadlessHeight are the size of a headless tab's viewport, in CSS pixels.
const (
	HeadlessWidth  = 1280
	HeadlessHeight = 800
)

const (
	launchTimeout = 45 * time.Second
	logName       = "browser.log"
	traceName     = "protocol.log"
)

// Headless reports whether the host's own browser runs without a window. GW_HEADLESS decides that. If the variable is
// not set, the browser is headless where there is no display.
func Headless() bool {
	switch strings.ToLower(os.Getenv("GW_HEADLESS")) {
	case "":
		return !opener.HasDisplay()
	case "0", "false", "no":
		return false
	}
	return true
}

// LaunchConfig says how to launch the host's own browser.
type LaunchConfig struct {
	Home     home.Dir
	Settings chrome.Settings
	// DownloadFolder receives each download, under the download's id.
	DownloadFolder string
	Observer       Observer
}

// Launch starts the first of the machine's browsers that can start, with its persistent profile.
func Launch(ctx context.Context, config LaunchConfig) (Browser, error) {
	dir := config.Home
	candidates, err := chrome.Candidates(dir)
	if err != nil {
		return nil, err
	}
	plan, err := newLaunchPlan(dir, config.Settings, Headless())
	if err != nil {
		return nil, err
	}
	_ = os.Remove(dir.Path(logName)) // There is none before the first launch.
	b, err := launchFirst(dir, plan, candidates, func(candidate chrome.Browser) (*launched, error) {
		return launchOne(ctx, dir, plan, candidate, logfile.Open(dir.Path(logName)))
	})
	if err != nil {
		return nil, err
	}
	if err := b.prepare(ctx, config); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// Try finds out which browser Launch would use, by starting each without a window and with an empty profile. If
// program is not "", it tries only that one. It changes nothing that a running host uses.
func Try(ctx context.Context, dir home.Dir, settings chrome.Settings, program string) (chrome.Trial, error) {
	plan, err := newLaunchPlan(dir, settings, true)
	if err != nil {
		return chrome.Trial{}, err
	}
	candidates := []chrome.Browser{{Program: program, Folder: string(dir)}}
	if program == "" {
		candidates, err = chrome.Candidates(dir)
		if err != nil {
			return chrome.Trial{}, err
		}
	}
	b, err := launchFirst(dir, plan, candidates, func(candidate chrome.Browser) (*launched, error) {
		folder, err := home.Dir(candidate.Folder).Make()
		if err != nil {
			return nil, err
		}
		candidate.Profile, err = os.MkdirTemp(folder, "trial-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(candidate.Profile)
		b, err := launchOne(ctx, dir, plan, candidate, discardedLog{io.Discard})
		if err == nil {
			b.Close()
		}
		return b, err
	})
	if err != nil {
		return chrome.Trial{}, err
	}
	return chrome.Trial{Program: b.browser.Program, Notes: b.traits.Notes}, nil
}

type discardedLog struct{ io.Writer }

func (discardedLog) Close() error { return nil }

// launchFirst calls launch for each candidate, until one has started.
func launchFirst(
	dir home.Dir,
	plan launchPlan,
	candidates []chrome.Browser,
	launch func(chrome.Browser) (*launched, error),
) (*launched, error) {
	var failures []*launchFailure
	for _, candidate := range candidates {
		b, err := launch(candidate)
		if failure, didNotStart := errors.AsType[*launchFailure](err); didNotStart {
			failures = append(failures, failure)
			continue
		}
		if err != nil {
			return nil, err
		}
		for _, failure := range failures {
			b.traits.Notes = append(b.traits.Notes, failure.Error())
		}
		return b, nil
	}
	return nil, launchError(failures, plan.settings, dir)
}

// launchOne starts a browser, and returns once it answers and has its extensions. The error is a *launchFailure if
// another browser might do better.
func launchOne(
	ctx context.Context,
	dir home.Dir,
	plan launchPlan,
	candidate chrome.Browser,
	log io.WriteCloser,
) (*launched, error) {
	if err := prepareProfile(candidate.Profile, plan.authorities); err != nil {
		return nil, errors.Join(err, log.Close())
	}
	b := &launched{browser: candidate, plan: plan}
	b.traits = Traits{
		Program:  candidate.Program,
		Folder:   candidate.Folder,
		Headless: plan.headless,
		Notes:    launchNotes(plan, candidate),
	}
	if err := b.start(dir, log); err != nil {
		return nil, &launchFailure{browser: candidate, cause: err}
	}
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	if err := b.Ping(ctx, ""); err != nil {
		b.Close()
		cause := errors.New("it exited")
		if ctx.Err() != nil {
			cause = fmt.Errorf("it did not answer in %v", launchTimeout)
		}
		return nil, &launchFailure{browser: candidate, cause: cause, output: b.process.output.String()}
	}
	if err := loadExtensions(ctx, b.Root(), plan.settings.Extensions); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

// launchNotes returns what the person should know about how a browser runs.
func launchNotes(plan launchPlan, candidate chrome.Browser) []string {
	var notes []string
	if reason := plan.system.whyNoSandbox(plan.settings); reason != "" {
		notes = append(notes, "the browser runs without its sandbox, because "+reason)
	}
	if candidate.IsConfined {
		notes = append(notes, "the browser is a snap or a Flatpak: it can open and upload only the files that its "+
			"package allows, and its profile is in "+candidate.Folder)
	}
	if candidate.GetsPersonsLinks {
		notes = append(notes, "this is also your default browser, so macOS may send your links to the agents' copy, "+
			"which passes them back; gw-browser install --download gets a separate one")
	}
	return notes
}

// start runs the browser's process and connects to it through two pipes.
func (b *launched) start(dir home.Dir, log io.WriteCloser) error {
	commandReader, commandWriter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer commandReader.Close()
	replyReader, replyWriter, err := os.Pipe()
	if err != nil {
		return errors.Join(err, commandWriter.Close())
	}
	defer replyWriter.Close()

	keepsSessionCookies := followsSignIn(b.browser.Profile)
	if keepsSessionCookies {
		forgetTabs(b.browser.Profile)
	}
	args := b.plan.agentArgs(b.browser.Profile, keepsSessionCookies)
	b.process, err = startProcess(b.browser, args, nil, log, commandReader, replyWriter)
	if err != nil {
		return errors.Join(err, commandWriter.Close(), replyReader.Close())
	}
	b.conn = cdp.Open(tracedIfAsked(chromedp.NewPipeConn(replyReader, commandWriter), dir))
	return nil
}

// prepare connects a browser that has started to the host, and remembers it for the next launch.
func (b *launched) prepare(ctx context.Context, config LaunchConfig) error {
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	b.observer = config.Observer
	b.handedBack = map[target.ID]bool{}
	if b.browser.IsConfined {
		b.staging = newDownloadStaging(b.browser.Folder)
	}
	downloadFolder, err := b.staging.folderFor(config.DownloadFolder)
	if err != nil {
		return err
	}
	if err := b.handshake(ctx, downloadFolder, b.onEvent); err != nil {
		failure := &launchFailure{browser: b.browser, cause: err, output: b.process.output.String()}
		return launchError([]*launchFailure{failure}, b.plan.settings, config.Home)
	}
	if b.browser.GetsPersonsLinks {
		if err := b.guardLinks(ctx); err != nil {
			return err
		}
	}
	_ = os.Remove(filepath.Join(b.browser.Profile, signInMark)) // There is seldom one.
	return chrome.Remember(config.Home, b.browser)
}

// tracedIfAsked makes a transport log its messages in the state folder, if GW_TRACE is 1.
func tracedIfAsked(transport chromedp.Transport, dir home.Dir) chromedp.Transport {
	if os.Getenv("GW_TRACE") != "1" {
		return transport
	}
	return cdp.Traced(transport, logfile.Open(dir.Path(traceName)))
}

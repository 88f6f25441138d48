package browser

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/chromedp/chromedp"

	"gateway/bridge/chromium/cdp"
	"gateway/bridge/internal/logfile"
	"gateway/libs/chrome"
	"gateway/libs/home"
	"gateway/libs/opener"
	"gateway/libs/problem"
)

// The size of a headless tab's viewport.
const (
	HeadlessWidth  = 1280
	HeadlessHeight = 800
)

const (
	launchLimit = 45 * time.Second
	closeLimit  = 5 * time.Second
	logName     = "browser.log"
)

// Headless reports whether the browser is to run without a window: if asked to, or where there is no display.
func Headless() bool {
	switch strings.ToLower(os.Getenv("GW_HEADLESS")) {
	case "":
		return !opener.HasDisplay()
	case "0", "false", "no":
		return false
	}
	return true
}

// flags leave the profile's protections alone: nothing here weakens cookie encryption or site isolation.
func flags(headless bool) []string {
	list := []string{
		"--no-first-run",
		"--no-default-browser-check",
		"--disable-search-engine-choice-screen",
		"--hide-crash-restore-bubble",
		// An agent's tab must run at full speed when it is not in front.
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		// Going back must load the page, as settling expects, and a key must not scroll for a while.
		"--disable-back-forward-cache",
		"--disable-smooth-scrolling",
		"--disable-hang-monitor",
		// A locale, a time zone and a stuck script are a whole process's, so two tabs' frames must not share one.
		"--enable-features=WebMCP,DisableProcessReuse",
		"--disable-features=Translate,MediaRouter,WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
	}
	if headless {
		// Without a mouse of its own, pages would give it their touch layout and no hover styles.
		list = append(list, "--headless", "--mute-audio", "--window-size=1280,1000",
			"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4")
	}
	return list
}

func ownFlags(profile string, headless bool) []string {
	list := append(flags(headless), "--remote-debugging-pipe", "--user-data-dir="+profile)
	if os.Geteuid() == 0 {
		// Chromium refuses to start as root otherwise. Root is usually a container, with little shared memory.
		list = append(list, "--no-sandbox", "--disable-dev-shm-usage")
	}
	return append(list, "about:blank")
}

// Launch starts a browser with the lasting profile in dir. It writes downloads into a folder under their ids.
func Launch(ctx context.Context, dir home.Dir, downloads string, observer Observer) (Browser, error) {
	program, err := chrome.Find(dir)
	if err != nil {
		return nil, err
	}
	b := &launched{
		connected: connected{observer: observer, traits: Traits{Headless: Headless()}},
		exited:    make(chan struct{}),
	}
	proxy, err := ProxySetting()
	if err != nil {
		return nil, err
	}
	if err := seedProfile(dir); err != nil {
		return nil, err
	}
	if err := b.start(program, dir, proxy); err != nil {
		return nil, notStarted(program, dir, err)
	}
	ctx, cancel := context.WithTimeout(ctx, launchLimit)
	defer cancel()
	if err := b.greet(ctx, downloads, b.onEvent); err != nil {
		b.Close()
		if errors.Is(err, cdp.ErrClosed) {
			err = errors.New("it exited")
		}
		return nil, notStarted(program, dir, err)
	}
	return b, nil
}

func notStarted(program string, dir home.Dir, cause error) error {
	log, _ := os.ReadFile(dir.Path(logName)) // Without it there is only less to say.
	said := strings.Join(strings.Fields(string(log[max(0, len(log)-400):])), " ")
	return problem.New(problem.NoBrowser, "%s did not start: %v. %s", program, cause, said).
		Try("see %s; set GW_HEADLESS=1 if there is no display, or run gw-browser install", dir.Path(logName))
}

func (b *launched) start(program string, dir home.Dir, proxy Proxy) error {
	clearLeftovers(dir)
	theirCommands, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	defer theirCommands.Close()
	answers, theirAnswers, err := os.Pipe()
	if err != nil {
		return errors.Join(err, commands.Close())
	}
	defer theirAnswers.Close()

	b.cmd = exec.Command(program, append(proxy.flags(), ownFlags(dir.Path("profile"), b.traits.Headless)...)...)
	log := forgiving{logfile.Open(dir.Path(logName))}
	// Its helpers share its output, and may outlast it.
	b.cmd.Stdout = log
	b.cmd.Stderr = log
	b.cmd.Dir = string(dir)
	b.cmd.WaitDelay = 50 * time.Millisecond
	started := make(chan error)
	go func() {
		// Linux ties the browser's life to the thread that starts it, so that thread must last.
		runtime.LockOSThread()
		defer close(b.exited)
		defer log.Close()
		err := startTied(b.cmd, theirCommands, theirAnswers)
		started <- err
		if err == nil {
			_ = b.cmd.Wait() // How it ended is in its log.
			killFamily(b.cmd)
		}
	}()
	if err := <-started; err != nil {
		return errors.Join(err, commands.Close(), answers.Close())
	}
	b.conn = cdp.Open(chromedp.NewPipeConn(answers, commands))
	return nil
}

// forgiving keeps a full disk from closing the browser's output, which would end it.
type forgiving struct{ io.WriteCloser }

func (f forgiving) Write(data []byte) (int, error) {
	_, _ = f.WriteCloser.Write(data)
	return len(data), nil
}

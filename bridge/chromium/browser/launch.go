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

// HeadlessWidth and HeadlessHeight are the size of a headless tab's viewport, in CSS pixels.
const (
	HeadlessWidth  = 1280
	HeadlessHeight = 800
)

const (
	launchTimeout = 45 * time.Second
	closeTimeout  = 5 * time.Second
	logName       = "browser.log"
	traceName     = "protocol.log"
	// logTailBytes is how much of the browser's log a launch error quotes.
	logTailBytes = 400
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

// commonFlags returns the command-line flags of both a launched browser and a Grid's browser. None of them weakens
// cookie encryption or site isolation.
func commonFlags(headless bool) []string {
	flags := []string{
		"--no-first-run",
		"--no-default-browser-check",
		"--disable-search-engine-choice-screen",
		"--hide-crash-restore-bubble",
		// An agent's tab must run at full speed when it is not in front.
		"--disable-background-timer-throttling",
		"--disable-backgrounding-occluded-windows",
		"--disable-renderer-backgrounding",
		// Settling expects that going back loads the page, and that a key's scrolling ends at once.
		"--disable-back-forward-cache",
		"--disable-smooth-scrolling",
		"--disable-hang-monitor",
		// A locale, a time zone and a stuck script affect a whole process, so two tabs must not share a process.
		"--enable-features=WebMCP,DisableProcessReuse",
		// DeferRendererTasksAfterInput would hold the page's response to each click and key back until the next frame.
		"--disable-features=DeferRendererTasksAfterInput,Translate,MediaRouter," +
			"WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup",
	}
	if !headless {
		return flags
	}
	return append(flags,
		"--headless",
		"--mute-audio",
		"--window-size=1280,1000",
		// A headless browser reports no mouse, so pages would use their touch layout and no hover styles.
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
	)
}

// launchArgs returns the whole command line of a launched browser, without the program.
func launchArgs(profileFolder string, headless bool, proxy Proxy) []string {
	args := append(proxy.flags(), commonFlags(headless)...)
	args = append(args, "--remote-debugging-pipe", "--user-data-dir="+profileFolder)
	if os.Geteuid() == 0 {
		// Chromium refuses to start as root with its sandbox. Root is usually in a container with little shared memory.
		args = append(args, "--no-sandbox", "--disable-dev-shm-usage")
	}
	return append(args, "about:blank")
}

// Launch starts a browser with the persistent profile in dir. The browser writes each download into downloadFolder,
// under the download's id.
func Launch(ctx context.Context, dir home.Dir, downloadFolder string, observer Observer) (Browser, error) {
	program, err := chrome.Find(dir)
	if err != nil {
		return nil, err
	}
	proxy, err := ProxySetting()
	if err != nil {
		return nil, err
	}
	if err := seedProfile(dir); err != nil {
		return nil, err
	}
	b := &launched{
		connected: connected{observer: observer, traits: Traits{Headless: Headless()}},
		exited:    make(chan struct{}),
	}
	if err := b.start(program, dir, proxy); err != nil {
		return nil, launchError(program, dir, err)
	}
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	if err := b.handshake(ctx, downloadFolder, b.onEvent); err != nil {
		b.Close()
		if errors.Is(err, cdp.ErrClosed) {
			err = errors.New("it exited")
		}
		return nil, launchError(program, dir, err)
	}
	return b, nil
}

// launchError returns the error for a browser that did not start. It quotes the end of the browser's log.
func launchError(program string, dir home.Dir, cause error) error {
	log, _ := os.ReadFile(dir.Path(logName)) // Without the log the message is only shorter.
	tail := string(log[max(0, len(log)-logTailBytes):])
	tail = strings.Join(strings.Fields(tail), " ")
	return problem.New(problem.NoBrowser, "%s did not start: %v. %s", program, cause, tail).
		Try("see %s; set GW_HEADLESS=1 if there is no display, or run gw-browser install", dir.Path(logName))
}

// start runs the browser's process and connects to it through two pipes.
func (b *launched) start(program string, dir home.Dir, proxy Proxy) error {
	removeLeftovers(dir)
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

	log := ignoreWriteErrors{logfile.Open(dir.Path(logName))}
	b.cmd = exec.Command(program, launchArgs(dir.Path("profile"), b.traits.Headless, proxy)...)
	b.cmd.Stdout = log
	b.cmd.Stderr = log
	b.cmd.Dir = string(dir)
	// The browser's child processes share its output and may outlast it, so Wait must not wait for the output to end.
	b.cmd.WaitDelay = 50 * time.Millisecond
	started := make(chan error)
	go func() {
		// Linux ties the browser's life to the thread that starts it, so this thread must last as long as the browser.
		runtime.LockOSThread()
		defer close(b.exited)
		defer log.Close()
		err := startTiedToHost(b.cmd, commandReader, replyWriter)
		started <- err
		if err == nil {
			_ = b.cmd.Wait() // The log says how the browser ended.
			killProcessTree(b.cmd)
		}
	}()
	if err := <-started; err != nil {
		return errors.Join(err, commandWriter.Close(), replyReader.Close())
	}
	b.conn = cdp.Open(tracedIfAsked(chromedp.NewPipeConn(replyReader, commandWriter), dir))
	return nil
}

// tracedIfAsked makes a transport log its messages in the state folder, if GW_TRACE is 1.
func tracedIfAsked(transport chromedp.Transport, dir home.Dir) chromedp.Transport {
	if os.Getenv("GW_TRACE") != "1" {
		return transport
	}
	return cdp.Traced(transport, logfile.Open(dir.Path(traceName)))
}

// ignoreWriteErrors is a writer that never fails. A failed write, as on a full disk, would close the browser's output,
// and that would end the browser.
type ignoreWriteErrors struct{ io.WriteCloser }

func (w ignoreWriteErrors) Write(data []byte) (int, error) {
	_, _ = w.WriteCloser.Write(data)
	return len(data), nil
}

//go:build linux

package e2e

import (
	"bufio"
	"fmt"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/godbus/dbus/v5"

	"gateway/bridge/browsertest"
	"gateway/libs/home"
)

// startDesktopService runs a program until the test ends, and returns the first line that it prints.
func startDesktopService(t *testing.T, program string, args ...string) string {
	_, missing := exec.LookPath(program)
	browsertest.Need(t, program, missing)
	part := exec.Command(program, args...)
	out, _ := part.StdoutPipe()
	if err := part.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = part.Process.Signal(syscall.SIGTERM)
		_ = part.Wait()
	})
	line, _ := bufio.NewReader(out).ReadString('\n')
	return strings.TrimSpace(line)
}

func TestAVisibleWindow(t *testing.T) {
	u := newHostOwner(t).with("GW_HEADLESS=", startDesktop(t))
	u.write("a.txt", "one")
	u.open(`<input aria-label=Name><a href="/slow?body=Second" target=_blank>Open</a><button ` +
		`onclick="$('f').click()">Attach</button><input type=file id=f hidden onchange="log(this.files[0].name)">`)
	u.has(u.do("browser status"), "in a window")
	u.has(u.do("act click @Open"), "new tab: tab_2")
	u.has(u.do("act batch 'fill 1 Ada' 'upload 3 a.txt'"), `value="Ada"`)
	u.logged("a.txt")
	u.do("observe screenshot")
	u.do("browser close 2")
	u.do("browser close")
	u.has(u.open("Again"), "Again")

	u.open(`<label style="position:fixed;inset:0">` +
		`<input type=checkbox onchange="this.parentNode.replaceWith('Welcome')">I am not a robot</label>`)
	shown := func() bool {
		return u.finish(u.command("xdotool", "search", "--onlyvisible", "--class", "chrom"), "").status == 0
	}
	u.do("browser window hide")
	browsertest.Eventually(t, "the window going", func() bool { return !shown() })
	asked := u.runInBackground("browser", "ask", "Pass the check")
	browsertest.Eventually(t, "the window coming back, and the person's click", func() bool {
		return shown() && u.finish(u.command("xdotool", "mousemove", "500", "500", "click", "1"), "").status == 0 &&
			strings.Contains(u.view(), "Welcome")
	})
	u.do("browser answer h1")
	u.has(asked().stdout, "the person has finished", "+ Welcome")
}

// desktopServices receives notifications and tray icons over D-Bus, as a desktop's panel does.
type desktopServices struct{ notices, icons chan string }

func (d desktopServices) Notify(
	_ string,
	_ uint32,
	_, title, body string,
	_ []string,
	hints map[string]dbus.Variant,
	_ int32,
) (uint32, *dbus.Error) {
	d.notices <- fmt.Sprint(title, " | ", body, " | ", hints["urgency"].Value())
	return 1, nil
}

func (d desktopServices) RegisterStatusNotifierItem(sender dbus.Sender, _ string) *dbus.Error {
	d.icons <- string(sender)
	return nil
}

func TestNoticesAndTheTray(t *testing.T) {
	address := startDesktopService(t, "dbus-daemon", "--nofork", "--print-address", "--config-file",
		"testdata/bus.conf")
	u := newHostOwner(t).with("DBUS_SESSION_BUS_ADDRESS=" + address)
	u.refused("NOT_SUPPORTED", "browser tray true")
	bus, err := dbus.Connect(address)
	if err != nil {
		t.Fatal(err)
	}
	defer bus.Close()
	services := desktopServices{make(chan string, 9), make(chan string, 9)}
	cases := map[string]dbus.ObjectPath{
		"org.freedesktop.Notifications": "/org/freedesktop/Notifications",
		"org.kde.StatusNotifierWatcher": "/StatusNotifierWatcher",
	}
	for name, path := range cases {
		_, err := bus.RequestName(name, 0)
		u.must(err)
		u.must(bus.Export(services, path, name))
	}
	u.do("browser notify '<b>Tea</b> & cake' --title Ready --urgency low")
	u.equal(<-services.notices, "Ready | &lt;b&gt;Tea&lt;/b&gt; &amp; cake | 0")
	asked := u.runInBackground("browser", "ask", "Sign in")
	u.has(<-services.notices, "needs you | Sign in", "| 2")
	u.do("browser answer h1 --cancel")
	u.has(asked().stderr, "CANCELLED")

	gone := func(icon string) {
		browsertest.Eventually(t, "the icon going", func() bool {
			return bus.BusObject().Call("org.freedesktop.DBus.GetNameOwner", 0, icon).Err != nil
		})
	}
	u.has(u.do("browser tray true"), "is in the tray")
	icon := <-services.icons
	u.has(u.do("browser tray false"), "no icon")
	gone(icon)
	u.do("browser tray true")
	recordCalledTools(u.home)
	for first := icon; icon == first; {
		icon = <-services.icons
	}
	const stopItem = int32(2)
	browsertest.Eventually(t, "the host's end", func() bool {
		bus.Object(icon, "/StatusNotifierItem/menu").Call("com.canonical.dbusmenu.Event",
			0, stopItem, "clicked", dbus.MakeVariant(""), uint32(0))
		return !home.Dir(u.home).HostAlive()
	})
	gone(icon)
}

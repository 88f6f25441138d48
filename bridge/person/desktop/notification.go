// Package desktop reaches the person outside the browser, with desktop notifications and a tray icon.
package desktop

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"time"

	"github.com/godbus/dbus/v5"
)

// desktopTimeout is how long the desktop gets to answer a request.
const desktopTimeout = 5 * time.Second

// Notification is a desktop notification. Its title and message are plain text.
type Notification struct {
	Title, Message string
	// Urgency is low, normal or critical.
	Urgency string
	Sound   bool
}

// These scripts receive the text as arguments or environment variables, so that it can never run as code.
const (
	appleScript = `on run argv
if item 3 of argv is "true" then
display notification (item 2 of argv) with title (item 1 of argv) sound name "default"
else
display notification (item 2 of argv) with title (item 1 of argv)
end if
end run`
	powerShell = `$ErrorActionPreference = 'Stop'
$manager = [Windows.UI.Notifications.ToastNotificationManager, Windows.UI.Notifications, ContentType = WindowsRuntime]
$toast = $manager::GetTemplateContent('ToastText02')
$lines = $toast.GetElementsByTagName('text')
$lines.Item(0).InnerText = $env:GW_TITLE
$lines.Item(1).InnerText = $env:GW_MESSAGE
$toast.DocumentElement.AppendChild($toast.CreateElement('audio')).SetAttribute('silent', $env:GW_SILENT)
$app = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'
$manager::CreateToastNotifier($app).Show([Windows.UI.Notifications.ToastNotification]::new($toast))`
)

// Show displays the notification, and returns once the desktop has accepted it.
func (n Notification) Show(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, desktopTimeout)
	defer cancel()
	switch runtime.GOOS {
	case "darwin":
		cmd := exec.CommandContext(ctx, "osascript", "-e", appleScript, "--", n.Title, n.Message, fmt.Sprint(n.Sound))
		return cmd.Run()
	case "windows":
		cmd := exec.CommandContext(ctx, "powershell", "-NoProfile", "-NonInteractive", "-Command", powerShell)
		cmd.Env = append(os.Environ(), "GW_TITLE="+n.Title, "GW_MESSAGE="+n.Message, fmt.Sprint("GW_SILENT=", !n.Sound))
		return cmd.Run()
	default:
		return n.showOverDBus(ctx)
	}
}

// showOverDBus follows https://specifications.freedesktop.org/notification-spec/latest/.
func (n Notification) showOverDBus(ctx context.Context) error {
	bus, err := sessionBus(ctx)
	if err != nil {
		return err
	}
	defer bus.Close()

	const (
		service        = "org.freedesktop.Notifications"
		replacesNone   = uint32(0)
		noIcon         = ""
		defaultTimeout = int32(-1)
	)
	// The desktop may read the body as markup.
	body := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(n.Message)
	urgencies := map[string]byte{"low": 0, "normal": 1, "critical": 2}
	hints := map[string]any{"urgency": urgencies[n.Urgency], "suppress-sound": !n.Sound}
	actions := []string{}
	args := []any{"Gateway", replacesNone, noIcon, n.Title, body, actions, hints, defaultTimeout}
	return bus.Object(service, "/org/freedesktop/Notifications").CallWithContext(ctx, service+".Notify", 0, args...).Err
}

// sessionBus connects to the D-Bus session bus. Unlike dbus.SessionBus, it never starts a bus if none is running.
func sessionBus(ctx context.Context) (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	if err := bus.Auth(nil); err != nil {
		return bus, err
	}
	return bus, bus.Hello()
}

// Package desktop reaches the person outside any browser: notices, and an icon in the tray.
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

const answerLimit = 5 * time.Second

// Notice is plain text.
type Notice struct {
	Title, Message string
	// Urgency is low, normal or critical.
	Urgency string
	Sound   bool
}

// The text goes to these scripts as arguments and variables, never as code.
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
$manager::CreateToastNotifier('{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe').Show([Windows.UI.Notifications.ToastNotification]::new($toast))`
)

// Show returns once the desktop has taken the notice.
func (n Notice) Show(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, answerLimit)
	defer cancel()
	switch runtime.GOOS {
	case "darwin":
		return exec.CommandContext(ctx, "osascript", "-e", appleScript, "--", n.Title, n.Message, fmt.Sprint(n.Sound)).
			Run()
	case "windows":
		cmd := exec.CommandContext(ctx, "powershell", "-NoProfile", "-NonInteractive", "-Command", powerShell)
		cmd.Env = append(os.Environ(), "GW_TITLE="+n.Title, "GW_MESSAGE="+n.Message, fmt.Sprint("GW_SILENT=", !n.Sound))
		return cmd.Run()
	}
	bus, err := sessionBus(ctx)
	if err != nil {
		return err
	}
	defer bus.Close()
	// See https://specifications.freedesktop.org/notification-spec/latest/: the body may be read as markup.
	body := strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(n.Message)
	hints := map[string]any{
		"urgency":        map[string]byte{"normal": 1, "critical": 2}[n.Urgency],
		"suppress-sound": !n.Sound,
	}
	return bus.Object("org.freedesktop.Notifications", "/org/freedesktop/Notifications").
		CallWithContext(ctx, "org.freedesktop.Notifications.Notify", 0, "Gateway", uint32(0), "", n.Title, body, []string{}, hints, int32(-1)).
		Err
}

// sessionBus never starts one, as the library's usual way would.
func sessionBus(ctx context.Context) (*dbus.Conn, error) {
	bus, err := dbus.SessionBusPrivateNoAutoStartup(dbus.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	err = bus.Auth(nil)
	if err == nil {
		err = bus.Hello()
	}
	return bus, err
}

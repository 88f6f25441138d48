package page

import (
	"fmt"
	"slices"
	"strings"

	"gateway/libs/catalog"
	"gateway/libs/textfmt"
)

// This file describes each kind of prompt. The page chooses only among these texts.

// PromptClass says how a prompt is accepted.
type PromptClass int

const (
	// PermissionPrompt is accepted by granting its permissions.
	PermissionPrompt PromptClass = iota
	// OpenPicker is answered with files, and FolderPicker with a folder, which may be a new one.
	OpenPicker
	FolderPicker
	// SavePicker is accepted as it is. The page then saves a download.
	SavePicker
	// PasskeyPrompt and PersonsPrompt can be accepted only by the person, in the browser's window.
	PasskeyPrompt
	PersonsPrompt
	// SignInPrompt asks for HTTP credentials, and AppPrompt about a link to another application. Gateway has not been
	// able to hold these back.
	SignInPrompt
	AppPrompt
)

// maxDetailLength limits a file name or a URL in a prompt's text.
const maxDetailLength = 120

// promptKind describes one kind of request in script/prompts. A %s in the text stands for the request's details.
type promptKind struct {
	class PromptClass
	text  string
}

var promptKinds = map[string]promptKind{
	"permission":     {PermissionPrompt, "a request for permission to %s"},
	"open-file":      {OpenPicker, "a file picker"},
	"open-files":     {OpenPicker, "a file picker for several files"},
	"open-folder":    {FolderPicker, "a folder picker"},
	"save-file":      {SavePicker, "a file picker to save %s"},
	"passkey-get":    {PasskeyPrompt, "a request to use a passkey"},
	"passkey-create": {PasskeyPrompt, "a request to create a passkey"},
	"screen":         {PersonsPrompt, "a request to share the screen"},
	"usb":            {PersonsPrompt, "a chooser for a USB device"},
	"hid":            {PersonsPrompt, "a chooser for an HID device"},
	"serial":         {PersonsPrompt, "a chooser for a serial port"},
	"bluetooth":      {PersonsPrompt, "a chooser for a Bluetooth device"},
	"payment":        {PersonsPrompt, "the browser's payment sheet"},
	"share":          {PersonsPrompt, "a chooser for an application to share with"},
	"app":            {PersonsPrompt, "a request to open %s in another application"},
}

// permissionPurposes has the permissions that a prompt can ask for, by their names in the Permissions API.
var permissionPurposes = map[string]string{
	"geolocation":       "know the location",
	"notifications":     "show notifications",
	"camera":            "use the camera",
	"microphone":        "use the microphone",
	"clipboard-read":    "read the clipboard",
	"midi":              "control and reprogram MIDI devices",
	"window-management": "manage windows on all displays",
	"local-fonts":       "use the computer's fonts",
	"idle-detection":    "know when the computer is in use",
}

// newPrompt describes a page's request. It reports false for a request that no hook makes.
func newPrompt(kindName string, details []string) (Prompt, bool) {
	kind, isKnown := promptKinds[kindName]
	prompt := Prompt{Kind: kindName, Class: kind.class, Text: kind.text}
	if !strings.Contains(kind.text, "%s") {
		return prompt, isKnown
	}
	if len(details) == 0 {
		return prompt, false
	}
	if kind.class != PermissionPrompt {
		prompt.Text = fmt.Sprintf(kind.text, quoteDetail(details[0]))
		return prompt, true
	}
	prompt.permissions = slices.Compact(slices.Sorted(slices.Values(details)))
	var purposes []string
	for _, name := range prompt.permissions {
		if permissionPurposes[name] == "" {
			return prompt, false
		}
		purposes = append(purposes, permissionPurposes[name])
	}
	prompt.Text = fmt.Sprintf(kind.text, strings.Join(purposes, " and "))
	return prompt, true
}

func quoteDetail(detail string) string {
	return textfmt.EscapeMarks(textfmt.Quote(textfmt.Truncate(detail, maxDetailLength)))
}

const (
	dismissHint = "dismiss it with handle_dialog (gw-act dialog dismiss)"
	askHint     = "request_human_intervention (gw-browser ask)"
)

// Hint says how an agent can answer the prompt.
func (p Prompt) Hint() string {
	switch {
	case p.Class == SignInPrompt && p.hasWindow:
		return "give them with the route tool and reload, or use " + askHint
	case p.Class == SignInPrompt:
		return "give them with the route tool, and reload"
	case p.Class == AppPrompt && p.hasWindow:
		return "if the tab takes no input, open another site or a new tab, or use " + askHint
	case p.Class == AppPrompt:
		return "if the tab takes no input, open another site or a new tab"
	case p.Shown && p.CanDismiss():
		return "the person has it in the browser's window: wait for them, or " + dismissHint
	case p.Shown:
		return "the person has it in the browser's window, and only they can answer it"
	case p.Class == PermissionPrompt:
		return dismissHint + ", or accept it, which needs the person's confirmation"
	case p.Class == OpenPicker:
		return "use upload without a target (gw-act upload FILE), or " + dismissHint
	case p.Class == FolderPicker:
		return "use upload without a target (gw-act upload FOLDER), accept it for an empty folder, or " + dismissHint
	case p.Class == SavePicker:
		return "accept it to download the file, or " + dismissHint
	case p.hasWindow:
		return dismissHint + ", or have the person answer it, with " + askHint
	}
	return dismissHint + "; accepting it needs a person and a browser with a window"
}

// Describe returns the prompt as a reply has it.
func (p Prompt) Describe() catalog.Prompt {
	return catalog.Prompt{Type: p.Kind, Message: p.Text, Hint: p.Hint()}
}

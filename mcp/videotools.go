package mcp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/textfile"
)

// hidden returns the tools that the person has switched off. It reads their file itself, since listing tools must start no host. The host is what refuses them.
func hidden() []*catalog.Entry {
	var config struct{ Switches struct{ Recording any } }
	if dir, err := home.Find(); err == nil {
		text, _ := textfile.Open(dir.Base().Path(home.ConfigFile), 1) // The host reports a file that is wrong.
		_ = toml.Unmarshal([]byte(text), &config)
	}
	if slices.Contains([]string{"deny", "false"}, strings.ToLower(fmt.Sprint(config.Switches.Recording))) {
		return videoTools()
	}
	return nil
}

// followSwitch brings the list up to date. The SDK tells clients when it changes.
func (s *server) followSwitch() {
	off := len(hidden()) > 0
	if s.recordingOff.Swap(off) == off {
		return
	}
	for _, tool := range videoTools() {
		if off {
			s.RemoveTools(tool.Name)
		} else {
			s.add(tool, tool.ReadOnly, tool.Destructive)
		}
	}
}

func videoTools() []*catalog.Entry {
	return slices.DeleteFunc(catalog.All(), func(tool *catalog.Entry) bool { return !tool.Video })
}

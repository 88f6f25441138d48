package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/pelletier/go-toml/v2"

	"gateway/libs/catalog"
	"gateway/libs/home"
	"gateway/libs/textfile"
)

// hiddenTools returns the tools that the person has switched off. It reads config.toml itself, because listing tools
// must not start a host. Hiding is only a courtesy: the host refuses these tools.
func hiddenTools() []*catalog.Entry {
	var config struct{ Switches struct{ Recording any } }
	if dir, err := home.Find(); err == nil {
		// The host reports a file that cannot be read or parsed.
		text, _ := textfile.Open(dir.Base().Path(home.ConfigFile), 1)
		_ = toml.Unmarshal([]byte(text), &config)
	}
	recording := strings.ToLower(fmt.Sprint(config.Switches.Recording))
	if recording == "deny" || recording == "false" {
		return videoTools()
	}
	return nil
}

// followRecordingSwitch lists the video tools while recording is allowed. It checks the switch now, and at each
// request.
func (s *server) followRecordingSwitch() {
	s.videoToolsHidden.Store(true)
	s.updateVideoTools()
	s.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			s.updateVideoTools()
			return next(ctx, method, request)
		}
	})
}

// updateVideoTools adds or removes the video tools if the switch has changed. The SDK notifies the clients.
func (s *server) updateVideoTools() {
	off := len(hiddenTools()) > 0
	if s.videoToolsHidden.Swap(off) == off {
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

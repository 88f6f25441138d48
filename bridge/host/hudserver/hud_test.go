package hudserver

import (
	"testing"

	"gateway/bridge/browsertest/nodetest"
)

// The module hud may not import the test helpers, so its TypeScript's unit tests run from here.
func TestTheHUDsUnitTests(t *testing.T) { nodetest.Run(t, "../../../hud/src", "*.test.ts") }

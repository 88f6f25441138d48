package script_test

import (
	"testing"

	"gateway/bridge/browsertest/nodetest"
)

func TestUnitTests(t *testing.T) { nodetest.Run(t, ".", "testdata/setup.ts", "*/*.test.ts") }

package client

import "testing"

func TestTheHostLeavesAJobOnlyWhereThatIsAllowed(t *testing.T) {
	const killsOnClose = 0x2000
	for jobLimits, want := range map[uint32]uint32{
		0:                                 0x0800_0200,
		killsOnClose:                      0x0800_0200,
		killsOnClose | jobAllowsBreakaway: 0x0900_0200,
	} {
		if got := windowsCreationFlags(jobLimits); got != want {
			t.Errorf("in a job with the limits %#x the flags are %#x, want %#x", jobLimits, got, want)
		}
	}
}

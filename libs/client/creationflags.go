package client

// The values of Windows' flags. They are declared here, so that the choice among them is tested on every system.
const (
	createNewProcessGroup  = 0x0000_0200
	createBreakawayFromJob = 0x0100_0000
	createNoWindow         = 0x0800_0000
	jobAllowsBreakaway     = 0x0000_0800
)

// windowsCreationFlags returns the flags with which to start the host, given the limit flags of the caller's job.
//
// The host gets a console without a window. With no console at all, each of its child processes would open a window.
// It leaves the caller's job, which MCP clients and terminals end together with all its processes. Windows refuses to
// start a process that asks to leave a job that forbids it.
func windowsCreationFlags(jobLimits uint32) uint32 {
	flags := uint32(createNoWindow | createNewProcessGroup)
	if jobLimits&jobAllowsBreakaway != 0 {
		flags |= createBreakawayFromJob
	}
	return flags
}

package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"strings"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/host"
	"github.com/shirou/gopsutil/v4/mem"
	"github.com/shirou/gopsutil/v4/process"
)

const mebibyte = 1 << 20

// describeMachine returns a line about the hardware and software. It omits any fact that it cannot read.
func describeMachine(browser string) string {
	facts := []string{fmt.Sprintf("%d cores", runtime.NumCPU())}
	if cpus, _ := cpu.Info(); len(cpus) > 0 {
		facts[0] += " of " + cpus[0].ModelName
	}
	if memory, err := mem.VirtualMemory(); err == nil {
		facts = append(facts, fmt.Sprintf("%.0f GiB", float64(memory.Total)/(1<<30)))
	}
	if system, err := host.Info(); err == nil {
		facts = append(facts, fmt.Sprintf("%s %s on %s", system.Platform, system.PlatformVersion, runtime.GOARCH))
	}
	for _, program := range []string{browser, "node"} {
		output, err := exec.Command(program, "--version").Output()
		if err != nil {
			continue
		}
		version, _, _ := strings.Cut(strings.TrimSpace(string(output)), " built on")
		// Node prints only its number, such as "v22.1.0".
		if number, ok := strings.CutPrefix(version, "v"); ok {
			version = "Node " + number
		}
		facts = append(facts, version)
	}
	return "Machine: " + strings.Join(facts, ", ") + "."
}

// processTree returns the given processes and their descendants, split into the tool's own and the browser's.
// A parent comes before its children.
func processTree(pids []int) (own, browser []*process.Process) {
	all, _ := process.Processes() // Without the list there is nothing to sum, which shows as 0.
	children := map[int32][]*process.Process{}
	for _, p := range all {
		if parent, err := p.Ppid(); err == nil {
			children[parent] = append(children[parent], p)
		}
	}
	var add func(p *process.Process, inBrowser bool)
	add = func(p *process.Process, inBrowser bool) {
		commandLine, _ := p.Cmdline()
		inBrowser = inBrowser || strings.Contains(commandLine, "--remote-debugging-")
		if inBrowser {
			browser = append(browser, p)
		} else {
			own = append(own, p)
		}
		for _, child := range children[p.Pid] {
			add(child, inBrowser)
		}
	}
	for _, pid := range pids {
		add(&process.Process{Pid: int32(pid)}, false)
	}
	return own, browser
}

// residentMiB sums the resident set sizes of processes. Shared memory is counted once for each process that maps it.
func residentMiB(processes []*process.Process) (total float64) {
	for _, p := range processes {
		if memory, err := p.MemoryInfo(); err == nil {
			total += float64(memory.RSS) / mebibyte
		}
	}
	return total
}

// cpuMillis sums the processor time that processes have used so far.
func cpuMillis(processes []*process.Process) (total float64) {
	for _, p := range processes {
		if times, err := p.Times(); err == nil {
			total += (times.User + times.System) * 1000
		}
	}
	return total
}

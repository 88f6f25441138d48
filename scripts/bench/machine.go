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

// describeMachine leaves out whatever it cannot find out.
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
		if output, err := exec.Command(program, "--version").Output(); err == nil {
			version, _, _ := strings.Cut(strings.TrimSpace(string(output)), " built on")
			facts = append(facts, strings.Replace(" "+version, " v", " Node ", 1)[1:])
		}
	}
	return "Machine: " + strings.Join(facts, ", ") + "."
}

// family sorts some processes and their descendants into the tool's own and the browser's.
func family(pids []int) (own, browser []*process.Process) {
	all, _ := process.Processes() // Without the list there is nothing to sum, which shows as 0.
	children := map[int32][]*process.Process{}
	for _, p := range all {
		if parent, err := p.Ppid(); err == nil {
			children[parent] = append(children[parent], p)
		}
	}
	var add func(p *process.Process, inBrowser bool)
	add = func(p *process.Process, inBrowser bool) {
		words, _ := p.Cmdline()
		inBrowser = inBrowser || strings.Contains(words, "--remote-debugging-")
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

// residentMiB counts memory that several of the processes share once for each.
func residentMiB(processes []*process.Process) (total float64) {
	for _, p := range processes {
		if memory, err := p.MemoryInfo(); err == nil {
			total += float64(memory.RSS) / mebibyte
		}
	}
	return total
}

func cpuMillis(processes []*process.Process) (total float64) {
	for _, p := range processes {
		if times, err := p.Times(); err == nil {
			total += (times.User + times.System) * 1000
		}
	}
	return total
}

package main

import "github.com/shirou/gopsutil/v4/process"

// sharedOutMiB splits the memory that processes share among them, as a browser's many processes need.
func sharedOutMiB(processes []*process.Process) (total float64) {
	for _, p := range processes {
		if maps, err := p.MemoryMaps(true); err == nil && len(*maps) > 0 {
			total += float64((*maps)[0].Pss) / 1024
		}
	}
	return total
}

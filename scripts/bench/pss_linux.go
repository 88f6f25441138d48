package main

import "github.com/shirou/gopsutil/v4/process"

// proportionalMiB sums the proportional set sizes of processes. It counts shared memory only once, which matters for
// a browser's many processes.
func proportionalMiB(processes []*process.Process) (total float64) {
	for _, p := range processes {
		maps, err := p.MemoryMaps(true) // With true, the maps are summed into one entry.
		if err == nil && len(*maps) > 0 {
			total += float64((*maps)[0].Pss) / 1024
		}
	}
	return total
}

//go:build !linux

package main

// proportionalMiB falls back to resident set sizes, since only Linux reports proportional set sizes.
var proportionalMiB = residentMiB

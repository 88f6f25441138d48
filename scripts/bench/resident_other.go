//go:build !linux

package main

// Only Linux says how memory is shared.
var sharedOutMiB = residentMiB

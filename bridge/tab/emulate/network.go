package emulate

import (
	"github.com/chromedp/cdproto/network"

	"gateway/libs/catalog"
)

// networkSpeeds holds the presets of Chrome DevTools, so that figures can be compared. Latencies are in milliseconds,
// and throughputs in bytes a second.
var networkSpeeds = map[string]network.Conditions{
	"3g":      {Latency: 2000, DownloadThroughput: 50_000, UploadThroughput: 50_000},
	"slow-4g": {Latency: 562.5, DownloadThroughput: 180_000, UploadThroughput: 84_375},
	"fast-4g": {Latency: 165, DownloadThroughput: 1_012_500, UploadThroughput: 168_750},
}

// speedOf returns the emulated network's speed. A throughput of -1 means no throttling.
func speedOf(e catalog.Emulation) network.Conditions {
	if speed, isThrottled := networkSpeeds[e.Network]; isThrottled {
		return speed
	}
	return network.Conditions{DownloadThroughput: -1, UploadThroughput: -1}
}

func networkDiffers(a, b catalog.Emulation) bool {
	return a.IsOffline() != b.IsOffline() || a.Network != b.Network
}

package main

import "github.com/evanw/esbuild/pkg/api"

// vitalsOptions returns the options for the script that measures performance with the web-vitals library.
func vitalsOptions() api.BuildOptions {
	options := scriptOptions("bridge/tab/script/perf/vitals.ts", "bridge/tab/perf/dist/vitals.js")
	options.Banner["js"] += " It includes web-vitals: Apache-2.0, (c) Google LLC."
	options.Inject = []string{"bridge/tab/script/perf/observer.ts"}
	// The library skips one slow interaction for every fifty that the page has ever had. Without a count, it reports
	// the slowest.
	options.Define = map[string]string{"performance.interactionCount": "0"}
	return options
}

// Package input sends keyboard and mouse events to a tab through the DevTools protocol. The page sees them as trusted
// events, like a person's. The package knows nothing of elements: package act decides where the input goes.
package input

package home

import "os"

// The local folder, because a browser profile must not roam between machines.
func userStateDir() (string, error) { return os.UserCacheDir() }

package home

import "os"

// userStateDir returns %LocalAppData%, because a browser profile must not roam between machines.
func userStateDir() (string, error) { return os.UserCacheDir() }

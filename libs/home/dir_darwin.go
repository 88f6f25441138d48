package home

import "os"

func userStateDir() (string, error) { return os.UserConfigDir() }

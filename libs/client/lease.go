package client

import (
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"gateway/libs/catalog"
	"gateway/libs/home"
)

// Lease takes the lowest free session named after a program: NAME-1, NAME-2 and so on. The lease is a
// file lock, so it ends with this process however that ends, and a restarted program finds its tabs again.
func Lease(program string) (session string, lease io.Closer, err error) {
	stem := strings.Map(func(r rune) rune {
		if catalog.SessionNameRune(r) {
			return r
		}
		return '-'
	}, strings.ToLower(program))
	for number := 1; ; number++ {
		session = fmt.Sprintf("%.48s-%d", stem, number)
		if lease, err := LeaseSession(session); lease != nil || err != nil {
			return session, lease, err
		}
	}
}

// LeaseSession leases the named session. It returns nil if another program holds the lease.
func LeaseSession(session string) (io.Closer, error) {
	dir, err := home.Find()
	if err != nil {
		return nil, err
	}
	folder, err := dir.Make("leases")
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(folder, session+".lock"))
	if taken, err := lock.TryLock(); !taken {
		return nil, err
	}
	return lock, nil
}

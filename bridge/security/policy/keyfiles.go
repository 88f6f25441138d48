package policy

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// keyHeaderSearchBytes is how much of a file is searched for a key. That is enough for a service account's JSON too.
const keyHeaderSearchBytes = 8 << 10

var (
	// keyFileName matches the usual names of SSH keys, key stores, password databases and files of secret settings.
	keyFileName = regexp.MustCompile(
		`(?i)^id_(?:rsa|dsa|ecdsa|ed25519)[\w-]*$|\.(?:p8|p12|pfx|ppk|jks|keystore|kdbx|env)$`,
	)
	// privateKey matches the start of a key itself, and not a text that only quotes its header.
	privateKey = regexp.MustCompile(
		`-----BEGIN [A-Z ]*PRIVATE KEY(?: BLOCK)?-----(?:\s|\\r|\\n)+(?:[\w+/]{16}|[\w-]+: )` +
			`|PuTTY-User-Key-File-\d: |AGE-SECRET-KEY-1[A-Z\d]{20}`,
	)
	publicPEM = regexp.MustCompile(`-----BEGIN (?:CERTIFICATE|(?:RSA )?PUBLIC KEY)`)
)

// isKeyFile reports whether a file holds a private key, by its content or else by its name.
func isKeyFile(path string) bool {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	head := readHead(path)
	if privateKey.Match(head) || keyFileName.MatchString(filepath.Base(path)) {
		return true
	}
	// Certificates have these extensions too, and so do Keynote presentations, which are ZIP files.
	mayBeKey := slices.Contains([]string{".pem", ".key"}, strings.ToLower(filepath.Ext(path)))
	isPublic := publicPEM.Match(head) && !bytes.Contains(head, []byte("PRIVATE KEY"))
	isZIP := bytes.HasPrefix(head, []byte("PK\x03\x04"))
	return mayBeKey && !isPublic && !isZIP
}

// readHead returns the start of a file, or nil if the file cannot be read. Such a file is safe, since no tool can
// read it either.
func readHead(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, keyHeaderSearchBytes))
	return head
}

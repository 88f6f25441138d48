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

// A key's header comes this early in a file, also in a service account's JSON.
const keyHeadBytes = 8 << 10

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

func isHidden(name string) bool { return strings.HasPrefix(name, ".") }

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
	// These endings are also those of certificates, and of Keynote's presentations, which are ZIP files.
	mayBeKey := slices.Contains([]string{".pem", ".key"}, strings.ToLower(filepath.Ext(path)))
	isPublic := publicPEM.Match(head) && !bytes.Contains(head, []byte("PRIVATE KEY"))
	return mayBeKey && !isPublic && !bytes.HasPrefix(head, []byte("PK\x03\x04"))
}

// readHead returns the start of a file, or nothing if it cannot be read. Then no tool can read it either.
func readHead(path string) []byte {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, keyHeadBytes))
	return head
}

// holdsHome reports whether a folder is the user's home folder, or one above it. Containers and sandboxes that have no
// home set HOME to the folder for temporary files, and that is nobody's home.
func holdsHome(folder string) bool {
	userHome, err := os.UserHomeDir()
	if err != nil {
		return false
	}
	if resolveLinks(userHome) == resolveLinks(filepath.Clean(os.TempDir())) {
		return false
	}
	_, inside := below(folder, resolveLinks(userHome))
	return inside
}

package policy

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gateway/libs/home"
)

// Receipts let a tool overwrite its own earlier output, but no other file. The state folder has a receipt for each file
// that a tool has written to a path of its caller's choice. A receipt's name is a digest of the path, and its content
// is a digest of the output's kind and content. Deleting a receipt loses no data.
const (
	receiptsFolder = "written"
	maxReceipts    = 2000
)

func (p *Policy) receiptPath(path string) string {
	name := sha256.Sum256([]byte(resolveLinks(path)))
	return filepath.Join(string(p.base), receiptsFolder, hex.EncodeToString(name[:]))
}

func digestOf(kind string, content io.Reader) ([]byte, error) {
	digest := sha256.New()
	digest.Write([]byte(kind + "\n"))
	_, err := io.Copy(digest, content)
	return hex.AppendEncode(nil, digest.Sum(nil)), err
}

// AddReceipt records that a tool has written an output of some kind, such as "report", to a path.
func (p *Policy) AddReceipt(path, kind string, content []byte) error {
	receipt := p.receiptPath(path)
	if err := os.MkdirAll(filepath.Dir(receipt), 0o700); err != nil {
		return err
	}
	dropOldReceipts(filepath.Dir(receipt))
	digest, _ := digestOf(kind, bytes.NewReader(content)) // Reading from memory cannot fail.
	return home.WriteUnsynced(receipt, digest)
}

// MayReplace reports whether an output of some kind can be written to a path without losing anything. That is so if
// the file is missing or empty, or is an unchanged earlier output of the same kind.
func (p *Policy) MayReplace(path, kind string) bool {
	info, err := os.Stat(path)
	if err != nil || info.Size() == 0 {
		return true
	}
	recorded, err := os.ReadFile(p.receiptPath(path))
	if err != nil {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	digest, err := digestOf(kind, file)
	return err == nil && bytes.Equal(digest, recorded)
}

// dropOldReceipts removes the older half of the receipts once there are too many.
func dropOldReceipts(folder string) {
	entries, _ := os.ReadDir(folder) // If they cannot be listed, they stay.
	if len(entries) < maxReceipts {
		return
	}
	modified := map[string]time.Time{}
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil {
			modified[entry.Name()] = info.ModTime()
		}
	}
	slices.SortFunc(entries, func(a, b os.DirEntry) int { return modified[a.Name()].Compare(modified[b.Name()]) })
	for _, entry := range entries[:len(entries)/2] {
		_ = os.Remove(filepath.Join(folder, entry.Name())) // Another host may have removed it.
	}
}

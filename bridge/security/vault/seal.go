package vault

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"

	"filippo.io/age"

	"gateway/libs/home"
)

// SecretsFile is the file of the state folder that holds the person's secrets. It shares the vaults' key.
const SecretsFile = "secrets.age"

// Sealer encrypts values with a state folder's key.
type Sealer struct{ recipient age.Recipient }

// NewSealer loads a state folder's key. It creates a key only if the folder has no vaults and no secrets, because
// those were encrypted with a key that the person may still be able to restore.
func NewSealer(ctx context.Context, dir home.Dir) (*Sealer, error) {
	_, err := os.Stat(dir.Path(SecretsFile))
	hasEncryptedFiles := err == nil || len(In(dir).Names()) > 0
	identity, err := loadKey(ctx, dir, !hasEncryptedFiles)
	if err != nil {
		return nil, err
	}
	return &Sealer{identity.Recipient()}, nil
}

// Seal encodes a value as JSON and encrypts it.
func (s *Sealer) Seal(value any) ([]byte, error) {
	var sealed bytes.Buffer
	writer, err := age.Encrypt(&sealed, s.recipient)
	if err != nil {
		return nil, err
	}
	err = errors.Join(json.NewEncoder(writer).Encode(value), writer.Close())
	return sealed.Bytes(), err
}

// ContentError says why encrypted data cannot be used. Its text is meant to follow the name of the file.
type ContentError string

func (e ContentError) Error() string { return string(e) }

const (
	errOtherKey ContentError = "was encrypted with another key"
	errNewer    ContentError = "was saved by a newer Gateway"
	errDamaged  ContentError = "is damaged"
)

// Unseal decrypts the output of Seal into value. It returns a ContentError if the data is damaged, was encrypted with
// another key, or has a "version" member above maxVersion.
func Unseal(ctx context.Context, dir home.Dir, sealed []byte, maxVersion int, value any) error {
	identity, err := loadKey(ctx, dir, false)
	if err != nil {
		return err
	}
	reader, err := age.Decrypt(bytes.NewReader(sealed), identity)
	if _, ok := errors.AsType[*age.NoIdentityMatchError](err); ok {
		return errOtherKey
	}
	if err != nil {
		return errDamaged
	}
	plaintext, err := io.ReadAll(reader)
	if err != nil {
		return errDamaged
	}
	var header struct{ Version int }
	if json.Unmarshal(plaintext, &header) == nil && header.Version > maxVersion {
		return errNewer
	}
	if json.Unmarshal(plaintext, value) != nil {
		return errDamaged
	}
	return nil
}

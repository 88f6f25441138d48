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

// SecretsFile holds the person's secrets, under the same key as the vaults.
const SecretsFile = "secrets.age"

// Sealer encrypts with a state folder's key.
type Sealer struct{ recipient age.Recipient }

// NewSealer makes the key if there has never been anything that needs an older one.
func NewSealer(ctx context.Context, dir home.Dir) (*Sealer, error) {
	_, noSecrets := os.Stat(dir.Path(SecretsFile))
	identity, err := key(ctx, dir, len(In(dir).Names()) == 0 && noSecrets != nil)
	if err != nil {
		return nil, err
	}
	return &Sealer{identity.Recipient()}, nil
}

// Seal encrypts a value as JSON.
func (s *Sealer) Seal(value any) ([]byte, error) {
	var sealed bytes.Buffer
	writer, err := age.Encrypt(&sealed, s.recipient)
	if err == nil {
		err = errors.Join(json.NewEncoder(writer).Encode(value), writer.Close())
	}
	return sealed.Bytes(), err
}

// Flaw ends a sentence about a file that cannot be used.
type Flaw string

func (f Flaw) Error() string { return string(f) }

// Unseal decrypts a value whose version field is at most the one given.
func Unseal(ctx context.Context, dir home.Dir, sealed []byte, version int, value any) error {
	identity, err := key(ctx, dir, false)
	if err != nil {
		return err
	}
	var plain []byte
	reader, err := age.Decrypt(bytes.NewReader(sealed), identity)
	if _, otherKey := errors.AsType[*age.NoIdentityMatchError](err); otherKey {
		return Flaw("was encrypted with another key")
	} else if err == nil {
		plain, err = io.ReadAll(reader)
	}
	var head struct{ Version int }
	if err == nil && json.Unmarshal(plain, &head) == nil && head.Version > version {
		return Flaw("was saved by a newer Gateway")
	}
	if err != nil || json.Unmarshal(plain, value) != nil {
		return Flaw("is damaged")
	}
	return nil
}

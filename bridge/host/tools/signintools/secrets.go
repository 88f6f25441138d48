package signintools

import (
	"context"

	"gateway/bridge/host/tools"
	"gateway/libs/catalog"
)

func (t *Tools) listSecrets(ctx context.Context, _ tools.Call, _ catalog.NoArgs) (*catalog.Secrets, error) {
	secrets, err := t.Secrets.List(ctx)
	if err != nil {
		return nil, err
	}
	return &catalog.Secrets{Secrets: secrets}, nil
}

func (t *Tools) setSecret(ctx context.Context, _ tools.Call, args catalog.SetSecretArgs) (*catalog.Said, error) {
	if err := t.Secrets.Set(ctx, args); err != nil {
		return nil, err
	}
	return &catalog.Said{Message: "stored " + args.Name}, nil
}

func (t *Tools) deleteSecret(ctx context.Context, _ tools.Call, args catalog.Named) (*catalog.Said, error) {
	if err := t.Secrets.Delete(ctx, args.Name); err != nil {
		return nil, err
	}
	return &catalog.Said{Message: "deleted " + args.Name}, nil
}

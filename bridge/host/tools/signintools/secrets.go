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

func (t *Tools) setSecret(
	ctx context.Context,
	_ tools.Call,
	args catalog.SetSecretArgs,
) (*catalog.MessageResult, error) {
	if err := t.Secrets.Set(ctx, args); err != nil {
		return nil, err
	}
	return &catalog.MessageResult{Message: "stored " + args.Name}, nil
}

func (t *Tools) deleteSecret(ctx context.Context, _ tools.Call, args catalog.NameArgs) (*catalog.MessageResult, error) {
	if err := t.Secrets.Delete(ctx, args.Name); err != nil {
		return nil, err
	}
	return &catalog.MessageResult{Message: "deleted " + args.Name}, nil
}

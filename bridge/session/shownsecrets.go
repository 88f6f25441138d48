package session

import "context"

// NoteShownSecrets looks for stored secrets in the tab's pages, so that the next screenshot or PDF draws them as dots,
// just as a view redacts them. The caller must hold the tab's queue.
func (t *Tab) NoteShownSecrets(ctx context.Context) {
	t.FindSecrets(ctx, t.session.manager.secrets.Redactor.StoredValues())
}

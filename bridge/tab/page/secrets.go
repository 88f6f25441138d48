package page

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"gateway/bridge/internal/urlmatch"
)

// concealTimeout is how long ConcealSecrets waits for a busy frame, which is then captured as it is. The secrets that
// tools have entered into that frame's fields are drawn as dots in any case.
const concealTimeout = time.Second

// findSecretsTimeout is how long FindSecrets waits for the text of a large or busy document.
const findSecretsTimeout = 3 * time.Second

// secretHolders records which documents and origins were given stored secrets. It is guarded by the tab's lock.
type secretHolders struct {
	docs []*Doc
	// byOrigin holds the secrets' values. The map is replaced rather than modified, so it can be read without the lock.
	byOrigin map[string][]string
	// found holds the secrets that FindSecrets last saw in each document. This map too is only ever replaced.
	found map[*Doc][]string
}

// addSecret records that an origin was given a secret.
func (h *secretHolders) addSecret(origin, secret string) {
	known := h.byOrigin[origin]
	if slices.Contains(known, secret) {
		return
	}
	byOrigin := map[string][]string{}
	maps.Copy(byOrigin, h.byOrigin)
	byOrigin[origin] = append(slices.Clip(known), secret)
	h.byOrigin = byOrigin
}

// NoteStoredSecret records that a stored secret is being entered into the document, which has the given origin.
func (d *Doc) NoteStoredSecret(origin, secret string) {
	recipients := []*Doc{d}
	// An ancestor with the same origin can read the value, and keep it after the frame has gone.
	for ancestor := d.Parent(); ancestor != nil; ancestor = ancestor.Parent() {
		if urlmatch.Origin(ancestor.URL()) == origin {
			recipients = append(recipients, ancestor)
		}
	}
	d.Tab.update(func() {
		holders := &d.Tab.secretHolders
		holders.docs = slices.DeleteFunc(holders.docs, func(doc *Doc) bool { return doc.gone })
		holders.docs = append(holders.docs, recipients...)
		holders.addSecret(origin, secret)
	})
}

// HoldsStoredSecret reports whether any of the tab's current documents has been given a stored secret.
func (t *Tab) HoldsStoredSecret(ctx context.Context) (bool, error) {
	holders := locked(t, func() secretHolders {
		return secretHolders{docs: slices.Clone(t.secretHolders.docs), byOrigin: t.secretHolders.byOrigin}
	})
	for _, doc := range t.Docs() {
		if slices.Contains(holders.docs, doc) {
			return true, nil
		}
		if holders.byOrigin[urlmatch.Origin(doc.URL())] == nil {
			continue
		}
		// A page restored from the back/forward cache has a new Doc, so only its script knows whether it got a secret.
		holds, err := Receive[bool](ctx, doc.StartUnqueued("holdsStoredSecret"))
		failed := err != nil && !errors.Is(err, ErrGone)
		if holds || failed {
			return holds, err
		}
	}
	return false, nil
}

// FindSecrets notes which of the secrets the tab's documents have in their text, so that ConcealSecrets hides those
// too. The text is searched here, because a page's process must not be given a secret that it does not have.
func (t *Tab) FindSecrets(ctx context.Context, secrets []string) {
	if len(secrets) == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, findSecretsTimeout)
	defer cancel()
	docs := t.Docs()
	replies := make([]Reply, len(docs))
	for i, doc := range docs {
		replies[i] = doc.Start("writtenText")
	}
	found := map[*Doc][]string{}
	for i, doc := range docs {
		text, _ := Receive[string](ctx, replies[i]) // A frame that does not answer is captured as it is.
		for _, secret := range secrets {
			if secret != "" && strings.Contains(text, secret) {
				found[doc] = append(found[doc], secret)
			}
		}
	}
	t.update(func() { t.secretHolders.found = found })
}

// ConcealSecrets makes the tab's current documents draw their secrets as dots until reveal is called. camera names the
// screenshot, PDF or video that needs this, so that overlapping captures do not reveal secrets to each other. The
// caller need not hold the tab's queue.
func (t *Tab) ConcealSecrets(ctx context.Context, camera string) (reveal func()) {
	ctx, cancel := context.WithTimeout(ctx, concealTimeout)
	defer cancel()
	docs := t.Docs()
	holders := locked(t, func() secretHolders { return t.secretHolders })
	var replies []Reply
	for _, doc := range docs {
		// The script searches the text for these too, since a later page of the same origin may display them.
		secrets := append([]string{}, holders.byOrigin[urlmatch.Origin(doc.URL())]...)
		secrets = append(secrets, holders.found[doc]...)
		replies = append(replies, doc.StartUnqueued("startCamera", camera, secrets))
	}
	for _, reply := range replies {
		_, _ = Receive[any](ctx, reply) // See concealTimeout.
	}
	return func() {
		for _, doc := range docs {
			doc.StartUnqueued("stopCamera", camera)
		}
	}
}

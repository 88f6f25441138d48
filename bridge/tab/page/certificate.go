package page

import (
	"cmp"
	"strings"
	"time"

	"gateway/bridge/internal/panics"
	"gateway/bridge/internal/urlmatch"
	"gateway/libs/problem"
)

// warningPrompt is the kind of prompt with which script/prompts/hooks/warning.ts asks to pass a certificate warning.
const warningPrompt = "certificate-warning"

// CertificateError says that the browser does not trust an origin's certificate.
type CertificateError struct {
	// Origin is an https origin, also for a WebSocket.
	Origin string
	// Fault says what is wrong with the certificate.
	Fault string
}

// certificateFaults puts the browser's commonest certificate errors into words.
var certificateFaults = map[string]string{
	"ERR_CERT_AUTHORITY_INVALID":   "self-signed, or from an unknown authority",
	"ERR_CERT_COMMON_NAME_INVALID": "made for another name",
	"ERR_CERT_DATE_INVALID":        "expired, or not valid yet",
}

// AsCertificateError describes a request's network error, such as net::ERR_CERT_DATE_INVALID. It returns nil if that
// error is not about the server's certificate.
func AsCertificateError(url, networkError string) *CertificateError {
	name := strings.TrimPrefix(networkError, "net::")
	if !strings.HasPrefix(name, "ERR_CERT") {
		return nil
	}
	return NewCertificateError(url, name)
}

// NewCertificateError returns the error for a URL's certificate. name is the browser's name for the fault.
func NewCertificateError(url, name string) *CertificateError {
	fault := name
	if words := certificateFaults[name]; words != "" {
		fault = words + ": " + name
	}
	return &CertificateError{Origin: CertificateOrigin(url), Fault: fault}
}

// CertificateOrigin returns a URL's origin. A secure WebSocket counts as the https origin of its host and port.
func CertificateOrigin(url string) string {
	return strings.Replace(urlmatch.Origin(url), "wss://", "https://", 1)
}

func (e *CertificateError) Error() string { return e.Unwrap().Error() }

// Unwrap returns the error as a *problem.Error.
func (e *CertificateError) Unwrap() error {
	const hint = "if you expect that, open %s with accept_certificate; " +
		"unless the server is on this machine, the person must confirm it"
	return problem.New(problem.NavigationFailed, "the certificate of %s is not trusted (%s)", e.Origin, e.Fault).
		Try(hint, e.Origin)
}

// CertificateWarning returns what the browser is warning about, or nil if the tab shows no certificate warning.
func (t *Tab) CertificateWarning() *CertificateError {
	return locked(t, func() *CertificateError {
		main := t.mainFrame()
		if !main.isErrorPage {
			return nil
		}
		return AsCertificateError(main.url, t.network.pageError)
	})
}

// PendingPageAt returns the URL that the main frame is requesting from an origin, or "" if there is none.
func (t *Tab) PendingPageAt(origin string) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, r := range t.network.requests {
		url := cmp.Or(r.redirectedTo, r.url)
		if t.isForMainDocument(r) && CertificateOrigin(url) == origin {
			return url
		}
	}
	return ""
}

// onWarningPassed asks the tab's owner whether the certificate warning may be passed, and answers the page. It runs
// with the tab locked.
func (t *Tab) onWarningPassed(key promptKey) {
	main := t.mainFrame()
	accept, notify := t.owner.AcceptCertificate, t.owner.Notify
	// Any page can send this request, and only the browser's own may.
	if key.doc != main.doc || !main.isErrorPage || accept == nil {
		key.answer(answerDismiss, false)
		return
	}
	// The cause is unknown if the warning is older than Gateway's attachment to the tab.
	untrusted := cmp.Or(AsCertificateError(main.url, t.network.pageError), NewCertificateError(main.url, "ERR_CERT"))
	byPerson := t.prompts.personInCharge && key.doc.hadPersonsInput
	key.answer(answerHold, false)
	// An action settles only when the page has had the answer.
	t.prompts.expected[key] = time.Now()
	panics.Go("passing a certificate warning", func() {
		err := accept(untrusted, byPerson)
		if err == nil {
			key.answer(answerAccept, false)
			return
		}
		if !t.Acting() {
			notify(problem.From(err).Error())
		}
		t.NoteRefused(t.mainFrameID(), true, err)
		key.answer(answerDismiss, false)
	})
}

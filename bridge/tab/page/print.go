package page

import (
	"github.com/chromedp/cdproto/page"

	"gateway/bridge/chromium/cdp"
	"gateway/libs/catalog"
)

// printQuestion is the text of the confirm dialog that stands in for the print dialog. See script/prompts/print.ts.
// Its OK button opens the browser's own print dialog, and Cancel lets the page go on as after printing.
const printQuestion = "This page wants to print. Open the print dialog?"

// Printout is a copy of the document that a page wants to print.
type Printout struct {
	// HTML needs no script. It is "" for a PDF file.
	HTML   string `json:"html"`
	Origin string `json:"origin"`
	Title  string `json:"title"`

	doc *Doc
}

// Printout returns what the open print dialog would print.
func (t *Tab) Printout() Printout { return locked(t, func() Printout { return t.prompts.printout }) }

func (t *Tab) onPrintNotice(doc *Doc, notice promptNotice) {
	switch notice.Event {
	case "copy":
		t.prompts.printout = notice.Printout
		t.prompts.printout.doc = doc
	case "printing":
		t.prompts.printout = Printout{doc: doc}
		t.dialog = &catalog.Dialog{Type: catalog.PersonsPrintDialog}
	case "printed":
		t.endPrinting()
	}
}

// endPrinting forgets the printout, and the browser's own print dialog if that was open.
func (t *Tab) endPrinting() {
	t.prompts.printout = Printout{}
	if t.dialog != nil && t.dialog.Type == catalog.PersonsPrintDialog {
		t.dialog = nil
	}
}

// onPrintQuestion opens the print dialog for an agent, or answers the question at once for anyone else.
func (t *Tab) onPrintQuestion(session *cdp.Session) {
	forPerson := t.goesToBrowser()
	if forPerson || t.isUnattended() {
		cdp.Post(session, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: forPerson})
		return
	}
	t.dialog = &catalog.Dialog{Type: catalog.PrintDialog, Message: printQuestion}
}

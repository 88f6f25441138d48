package web

import (
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"gateway/bridge/extract/dom"
	"gateway/bridge/internal/urlmatch"
	"gateway/bridge/security/sensitive"
)

// This file lists a response's links, and guesses which links perform an action, such as "delete", when they are
// loaded.

// Link is a link on a page.
type Link struct {
	// URL is the absolute http or https URL, without its fragment.
	URL string
	// MayAct is true if the link looks as though loading it while signed in could change something.
	MayAct bool
}

// markdownLink captures the text and URL of a Markdown link that is not an image.
var markdownLink = regexp.MustCompile(`(?:^|[^!])\[([^\]]*)\]\(<?([^)\s>]+)`)

// Links returns the links under the given elements of a page, or the Markdown links of a text response. It omits
// nofollow links, and links with data-method, which a script turns into another kind of request. It also omits obvious
// actions, such as "unsubscribe", which some sites perform even without a sign-in.
func (r *Response) Links(roots ...*html.Node) (links []Link) {
	add := func(address string, mayAct bool) {
		address = urlmatch.Canonical(address)
		if address != "" && !plainActionURL.MatchString(address) {
			links = append(links, Link{URL: address, MayAct: mayAct || MayAct(address)})
		}
	}
	if r.Page == nil && strings.HasPrefix(r.Type, "text/") {
		for _, found := range markdownLink.FindAllSubmatch(r.Body, -1) {
			add(resolve(r.URL, string(found[2])), isCommand(string(found[1])))
		}
	}
	for _, root := range roots {
		for _, link := range dom.All(root, dom.Tagged("a", "area")) {
			noFollow := slices.Contains(strings.Fields(dom.Attr(link, "rel")), "nofollow")
			if !noFollow && !dom.Has(link, "data-method") && !plainActionName.MatchString(dom.Text(link)) {
				add(r.Page.Resolve(dom.Attr(link, "href")), isActionElement(link))
			}
		}
	}
	return links
}

var (
	// plainActionName and plainActionURL match the obvious actions, which are never followed.
	plainActionName = regexp.MustCompile(
		`(?i)^(?:(?:log|sign) ?(?:out|off)|unsubscribe|abmelden|déconnexion|cerrar sesión)$`,
	)
	plainActionURL = regexp.MustCompile(
		`(?i)[/=](?:(?:log|sign)[-_]?(?:out|off)|unsubscribe|delete|destroy|remove|add[-_]?to[-_]?cart)` +
			`(?:\.php|\.aspx?|\.do)?(?:/\d*)?(?:[?&]|$)|[?&]add-to-cart=`,
	)

	// actionAttribute matches the attributes by which frameworks make a link send a request or ask to confirm.
	actionAttribute = regexp.MustCompile(`confirm|method$|^data-remote$|^(?:data-)?hx-(?:post|put|patch|delete)$`)
	dangerClass     = regexp.MustCompile(`(?i)danger|destructive|delete`)
	// operationName matches a parameter that names an operation, and readingOperation matches its harmless values.
	operationName    = regexp.MustCompile(`(?i)^_?(?:action\d?|act|do|op|cmd|command|task|method)$`)
	readingOperation = regexp.MustCompile(
		`(?i)^(?:view|show|list|index|read|get|display|browse|search|history|detail|info|$)`,
	)
	// tokenName matches the parameter of an anti-forgery token, which only an action needs.
	tokenName = regexp.MustCompile(`(?i)nonce|csrf|xsrf|sesskey|^(?:\w*_)?token$|^sig(?:nature)?$`)

	camelCaseBoundary = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	word              = regexp.MustCompile(`\p{L}+`)
	// phrasalVerbs turns each verb of two words into its entry in actionVerbs.
	phrasalVerbs = strings.NewReplacer(
		"log out", "logout", "log off", "logout",
		"sign out", "logout", "sign off", "logout",
		"opt out", "optout", "move to", "moveto",
	)
)

// actionVerbs lists verbs that change something, in English, German, French, Spanish, Italian and Portuguese.
var actionVerbs = strings.Fields(`
	accept acknowledge activate add apply approve archive assign ban block buy cancel checkout clear clone close
	confirm deactivate decline del delete deny destroy disable discard disconnect dismiss downgrade duplicate empty
	enable erase flag follow hide impersonate join kill leave like lock logoff logout mark merge moveto mute optout
	pause pay publish purge reboot refund regenerate reject remove renew reopen reorder resend reset restart restore
	resume retry revert revoke rollback rotate send signout spam star stop submit subscribe suspend switch terminate
	toggle trash unarchive unblock unfollow uninstall unlink unlock unpublish unsubscribe untrash upgrade upvote void
	vote wipe withdraw
	abbrechen ablehnen abmelden bestätigen entfernen freigeben genehmigen kündigen löschen loeschen stornieren
	widerrufen annuler approuver résilier révoquer supprimer valider aprobar borrar cancelar eliminar revocar annulla
	elimina excluir
`)

// maxCommandWords is the length of the longest command. A longer phrase is a title: "Cancel culture and its critics".
const maxCommandWords = 4

// wordsOf splits a label or an identifier into lower-case words.
func wordsOf(text string) []string {
	spaced := camelCaseBoundary.ReplaceAllString(text, "$1 $2")
	words := word.FindAllString(strings.ToLower(spaced), -1)
	return strings.Fields(phrasalVerbs.Replace(strings.Join(words, " ")))
}

// isCommand reports whether name is a short phrase that begins with an action verb, or two words that end with one.
func isCommand(name string) bool {
	words := wordsOf(name)
	if len(words) == 0 || len(words) > maxCommandWords {
		return false
	}
	endsWithVerb := len(words) == 2 && slices.Contains(actionVerbs, words[1])
	return slices.Contains(actionVerbs, words[0]) || endsWithVerb
}

// isActionElement reports whether a link's attributes, style or label suggest that it performs an action.
func isActionElement(link *html.Node) bool {
	hasActionAttribute := slices.ContainsFunc(link.Attr, func(attribute html.Attribute) bool {
		return actionAttribute.MatchString(attribute.Key)
	})
	isStyledAsAction := dom.Attr(link, "role") == "button" || dangerClass.MatchString(dom.Attr(link, "class"))
	names := []string{dom.Text(link), dom.Attr(link, "aria-label"), dom.Attr(link, "title")}
	for _, image := range dom.All(link, dom.Tagged("img")) {
		names = append(names, dom.Attr(image, "alt"))
	}
	return hasActionAttribute || isStyledAsAction || slices.ContainsFunc(names, isCommand)
}

// MayAct reports whether a URL carries a token, names an action or cannot be parsed. No heuristic finds every action,
// which is why background jobs run without sign-ins unless the caller asks for them.
func MayAct(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || sensitive.HasToken(address) {
		return true
	}
	for name, values := range parsed.Query() {
		isOperation := operationName.MatchString(name) && !readingOperation.MatchString(values[0])
		isSearch := slices.Contains([]string{"q", "s", "query", "search"}, name)
		valueIsCommand := !isSearch && isCommand(values[0])
		if isOperation || valueIsCommand || tokenName.MatchString(name) || isCommand(name) {
			return true
		}
	}
	segments := strings.Split(parsed.Path+"/"+parsed.Fragment, "/")
	return slices.ContainsFunc(segments, func(segment string) bool {
		return isCommand(strings.TrimSuffix(segment, path.Ext(segment)))
	})
}

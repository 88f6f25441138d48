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

// Link is a web address that a page leads to, without its fragment.
type Link struct {
	URL string
	// MayAct is set if loading it with a sign-in may change something, as far as the link shows.
	MayAct bool
}

var markdownLink = regexp.MustCompile(`(?:^|[^!])\[([^\]]*)\]\(<?([^)\s>]+)`)

// Links lists the links under some roots of a page, or those of a text. It leaves out those that the page asks not to
// have followed, and those that are plainly actions, since some sites act for a visitor who is not signed in.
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
	plainActionName = regexp.MustCompile(
		`(?i)^(?:(?:log|sign) ?(?:out|off)|unsubscribe|abmelden|déconnexion|cerrar sesión)$`,
	)
	plainActionURL = regexp.MustCompile(
		`(?i)[/=](?:(?:log|sign)[-_]?(?:out|off)|unsubscribe|delete|destroy|remove|add[-_]?to[-_]?cart)` +
			`(?:\.php|\.aspx?|\.do)?(?:/\d*)?(?:[?&]|$)|[?&]add-to-cart=`,
	)

	// actionAttribute matches the attributes by which frameworks make a link send a request, or ask first.
	actionAttribute = regexp.MustCompile(`confirm|method$|^data-remote$|^(?:data-)?hx-(?:post|put|patch|delete)$`)
	dangerClass     = regexp.MustCompile(`(?i)danger|destructive|delete`)
	// operationName matches a parameter that says what the server is to do, and readingOperation its harmless values.
	operationName    = regexp.MustCompile(`(?i)^_?(?:action\d?|act|do|op|cmd|command|task|method)$`)
	readingOperation = regexp.MustCompile(
		`(?i)^(?:view|show|list|index|read|get|display|browse|search|history|detail|info|$)`,
	)
	// tokenName matches a parameter that guards against forged requests, which only an action needs.
	tokenName = regexp.MustCompile(`(?i)nonce|csrf|xsrf|sesskey|^(?:\w*_)?token$|^sig(?:nature)?$`)
	wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	word      = regexp.MustCompile(`\p{L}+`)
	twoWords  = strings.NewReplacer(
		"log out",
		"logout",
		"log off",
		"logout",
		"sign out",
		"logout",
		"sign off",
		"logout",
		"opt out",
		"optout",
		"move to",
		"moveto",
	)
)

var actionVerbs = strings.Fields(`
	accept acknowledge activate add apply approve archive assign ban block buy cancel checkout clear clone close confirm
	deactivate decline del delete deny destroy disable discard disconnect dismiss downgrade duplicate empty enable erase
	flag follow hide impersonate join kill leave like lock logoff logout mark merge moveto mute optout pause pay publish purge
	reboot refund regenerate reject remove renew reopen reorder resend reset restart restore resume retry revert revoke
	rollback rotate send signout spam star stop submit subscribe suspend switch terminate toggle trash unarchive unblock
	unfollow uninstall unlink unlock unpublish unsubscribe untrash upgrade upvote void vote wipe withdraw
	abbrechen ablehnen abmelden bestätigen entfernen freigeben genehmigen kündigen löschen loeschen stornieren widerrufen
	annuler approuver résilier révoquer supprimer valider aprobar borrar cancelar eliminar revocar annulla elimina excluir`)

// A longer phrase is a title, such as "Cancel culture and its critics".
const longestCommand = 4

func wordsOf(text string) []string {
	words := word.FindAllString(strings.ToLower(wordStart.ReplaceAllString(text, "$1 $2")), -1)
	return strings.Fields(twoWords.Replace(strings.Join(words, " ")))
}

// isCommand reports whether a name is a short phrase that begins or ends with a verb of action.
func isCommand(name string) bool {
	words := wordsOf(name)
	if len(words) == 0 || len(words) > longestCommand {
		return false
	}
	endsWithVerb := len(words) == 2 && slices.Contains(actionVerbs, words[1])
	return slices.Contains(actionVerbs, words[0]) || endsWithVerb
}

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

// MayAct reports whether an address carries a token or names an action. No such test finds every action,
// which is why background jobs have no sign-ins unless they are asked to.
func MayAct(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || sensitive.HasToken(address) {
		return true
	}
	for name, values := range parsed.Query() {
		isOperation := operationName.MatchString(name) && !readingOperation.MatchString(values[0])
		isSearch := slices.Contains([]string{"q", "s", "query", "search"}, name)
		if isOperation || tokenName.MatchString(name) || isCommand(name) || !isSearch && isCommand(values[0]) {
			return true
		}
	}
	segments := strings.Split(parsed.Path+"/"+parsed.Fragment, "/")
	return slices.ContainsFunc(segments, func(segment string) bool {
		return isCommand(strings.TrimSuffix(segment, path.Ext(segment)))
	})
}

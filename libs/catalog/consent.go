package catalog

// DismissConsent refuses a cookie banner.
var DismissConsent = declare[NoArgs, Dismissed](Entry{
	Name:   "dismiss_consent",
	Topic:  navigation,
	Help:   "Refuse the page's cookie banner, or else hide it.",
	Traits: Traits{OnTab: true, Remote: true, InRecipes: RecordedStep, SubmitsNothing: true},
})

// Consent describes how a cookie banner was handled.
type Consent struct {
	Dismissed bool `json:"dismissed"`
	// Framework is autoconsent's name for the kind of banner.
	Framework string `json:"framework,omitempty"`
	// TargetText and Coordinates describe the last control that was clicked. Coordinates are relative to its frame.
	TargetText  string `json:"targetText,omitempty"`
	Coordinates *Point `json:"coordinates,omitempty"`
	Message     string `json:"message"`
}

// Dismissed is the result of dismiss_consent.
type Dismissed struct {
	Status
	Result Consent `json:"result"`
	Effect
}

// Text implements Result.
func (d *Dismissed) Text() string { return lines(d.Result.Message, d.Effect.Text()) }

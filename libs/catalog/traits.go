package catalog

// Traits say how the host and the clients treat a tool. The zero value describes a tool that needs the browser, may
// change something, and has no special treatment.
type Traits struct {
	// ReadOnly tools change nothing. They run while the person controls the session, and are retried after a crash.
	ReadOnly bool
	// Destructive tools may delete or overwrite something.
	Destructive bool
	// OnTab tools read or act on one tab, and so take the argument tab_id.
	OnTab bool
	// MovesBetweenTabs tools may continue in another tab. If they began in the active tab without being given a tab_id,
	// that other tab becomes the active one.
	MovesBetweenTabs bool
	// NoBrowser tools neither start the browser nor restore tabs, and they run while the person controls the session.
	// Some of them call other tools that do need the browser.
	NoBrowser bool

	// Personal calls are not tools for agents: they need the person's key, and have routes of their own.
	Personal bool
	// Remote tools may be called by a paired remote agent. They reach pages, and nothing else on this machine.
	Remote bool
	// HUD tools may also be called from the HUD.
	HUD bool
	// NotForTasks tools are withheld from a task's language model, which starts no other tasks.
	NotForTasks bool
	// Switch is the switch in config.toml with which the person can deny the tool or ask to confirm it.
	Switch string
	// Video tools are hidden and refused while the person has switched recording off.
	Video bool
	// SubmitsFields tools can submit a form, so a confirmation shows the person what the page's fields hold.
	SubmitsFields bool

	// QuotesPages marks a NoBrowser tool whose reply has text from pages all the same. See MayQuotePages.
	QuotesPages bool
	// ReturnsData tools answer with extracted data. Only stored secrets and API keys are redacted from that data, and
	// not typed passwords.
	ReturnsData bool
	// ShowsMessages tools may show one of the page's toasts or alerts, which later replies then need not repeat.
	ShowsMessages bool

	// InRecipes says whether a successful call becomes a step of the session's recipe.
	InRecipes RecipeRole
	// FailsPartway tools may have changed the page before they fail, so a recipe notes the failed call as missing.
	FailsPartway bool
	// SubmitsNothing tools change something, but send nothing to a site. A recipe's row that failed after only such
	// steps is safe to run again.
	SubmitsNothing bool

	// Deadline says how long one call may take.
	Deadline Deadline
	// RunsDuringTakeOver lets a tool that is not read-only run while the person controls the session.
	RunsDuringTakeOver bool
	// RunsWithBadConfig lets a tool run even though config.toml cannot be read.
	RunsWithBadConfig bool
	// ClosesTab says that the tab's disappearance during the call is no sign of a lost browser.
	ClosesTab bool
}

// The switches of config.toml that apply to whole tools.
const (
	EvaluationSwitch = "evaluation"
	RecordingSwitch  = "recording"
)

// RecipeRole says how a tool's calls are recorded for a recipe.
type RecipeRole int

const (
	// NotRecorded calls are left out. Most only help an agent to find its way, and the arguments of others, such as
	// cookies, may be credentials. The tools that act on a page are recorded action by action instead.
	NotRecorded RecipeRole = iota
	// RecordedStep calls become steps.
	RecordedStep
	// RecordedOutput calls become steps whose results are the recipe's output.
	RecordedOutput
)

// Deadline says how long one call of a tool may take.
type Deadline int

const (
	// UsualDeadline is the host's limit for any call.
	UsualDeadline Deadline = iota
	// WaitsForPerson adds the longest time that a request to the person may stay open.
	WaitsForPerson
	// NoDeadline is for tools whose steps are calls with deadlines of their own.
	NoDeadline
)

// MayQuotePages reports whether the tool's reply can contain text from pages, and so is screened for prompt injection.
func (t Traits) MayQuotePages() bool { return !t.NoBrowser || t.QuotesPages }

// RunsScripts reports whether the tool runs the caller's own JavaScript in the page.
func (t Traits) RunsScripts() bool { return t.Switch == EvaluationSwitch }

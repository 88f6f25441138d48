package message

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

type source struct{ hidden bool }

func (s *source) Readable() bool { return !s.hidden }

// play applies events to one box, a second apart, and returns the messages that the replies report as missed.
// An event is one of:
//
//	"a|b"         the box now shows the lines a and b
//	"!a"          the box shows a in response to input
//	"reply TEXT"  the caller is given a reply
//	"leave"       the document goes
func play(events []string) string {
	var log Log
	var missed []string
	doc := &source{}
	now := time.Now()
	for _, event := range append(events, "reply ") {
		now = now.Add(time.Second)
		reply, isReply := strings.CutPrefix(event, "reply ")
		switch {
		case isReply:
			for _, message := range log.Take(reply, 0, 0).Messages {
				missed = append(missed, message.Text)
			}
		case event == "leave":
			log.End(doc, now)
		default:
			log.Note(doc, reportOf(event), now)
		}
	}
	return strings.Join(missed, "; ")
}

func reportOf(event string) Report {
	text, afterInput := strings.CutPrefix(event, "!")
	report := Report{Box: 1, Live: true, AfterInput: afterInput}
	for _, line := range strings.FieldsFunc(text, func(r rune) bool { return r == '|' }) {
		report.Lines = append(report.Lines, Line{Text: line})
	}
	return report
}

func TestWhichMessagesAreReportedAsMissed(t *testing.T) {
	for name, c := range map[string]struct {
		events []string
		want   string
	}{
		"came and went":           {[]string{"Not saved", "", "reply ", "reply "}, "Not saved"},
		"still there":             {[]string{"Not saved"}, ""},
		"shown while there":       {[]string{"See the log now", `reply alert: See [#4 link "the log"] now`, ""}, ""},
		"passed over while there": {[]string{"Not saved", "reply clicked", ""}, "Not saved"},
		"shown as it went":        {[]string{"Not saved", "", "reply - alert: Not saved"}, ""},
		"shown as a removed line": {[]string{"Up 1 s", "!Up 2 s", "reply - Up 1 s\n+ Up 2 s"}, ""},
		"its words elsewhere":     {[]string{"Deleted", "", "reply - Deleted items"}, "Deleted"},
		"said again":              {[]string{"!Saved", "reply status: Saved", "", "!Saved", ""}, "Saved"},
		"stacked": {
			[]string{"One sent", "One sent|Two failed", "Two failed", ""}, "One sent; Two failed",
		},
		"replaced":            {[]string{"Saving…", "Disk full", "Idle"}, "Disk full"},
		"left with its page":  {[]string{"!Saved", "leave"}, "Saved"},
		"part of a page left": {[]string{"9 results", "reply clicked", "leave"}, ""},
		"a clock": {
			[]string{"It is 9:01", "It is 9:02", "reply ", "!It is 9:03", "It is 9:04", "leave"}, "",
		},
		"a countdown":          {[]string{"Ends in 3 s", "Ends in 2 s", "Ends in 1 s", ""}, "Ends in 1 s"},
		"an error among ticks": {[]string{"Up 1 s", "Up 2 s", "Link lost", "Up 4 s", "Up 5 s"}, "Link lost"},
		"answers to presses": {
			[]string{"!Order 1 failed", "!Order 2 failed", ""}, "Order 1 failed; Order 2 failed",
		},
		"headlines": {[]string{"Rain", "Sun", "Snow", "Fog", "Hail", "reply ", "!Wind", "Frost"}, ""},
		"a price that blinks": {
			[]string{"Tea 1", "", "Tea 2", "", "Tea 3", "", "Tea 4", "", "reply ", "Tea 5", ""}, "Tea 4",
		},
	} {
		if got := play(c.events); got != c.want {
			t.Errorf("%s: reported %q, want %q", name, got, c.want)
		}
	}
}

func TestManyMessagesAreCutAndAnAlertIsKept(t *testing.T) {
	var log Log
	doc := &source{}
	for i, text := range strings.Fields("Failed b c d e f g h") {
		log.Note(doc, Report{Box: i, Alert: i == 0, Lines: []Line{{Text: text}}}, time.Now())
	}
	log.End(doc, time.Now())
	if tight := log.Take("a full reply", 20, 0); len(tight.Messages) > 0 {
		t.Errorf("%v is over the budget", tight)
	}
	want := "{[{Failed true} {e false} {f false} {g false} {h false}] 3}"
	if got := fmt.Sprint(log.Take("", 0, 1)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestWhatCountsAsAMessage(t *testing.T) {
	toast := Report{Lines: []Line{{Text: "We use cookies"}}}
	for name, c := range map[string]struct {
		hidden bool
		// between runs while the message is shown, and last is the report that removes it after shownFor.
		between  func(*Log)
		last     Report
		shownFor time.Duration
		want     int
	}{
		"an ordinary toast":     {want: 1},
		"a hidden frame":        {hidden: true},
		"part of the page":      {shownFor: 2 * time.Minute},
		"a box that was used":   {last: Report{Clicked: true}},
		"a cookie banner":       {between: func(log *Log) { log.ForgetBanner("We use tasty cookies. Accept?") }},
		"another banner's text": {between: func(log *Log) { log.ForgetBanner("Privacy choices") }, want: 1},
	} {
		var log Log
		doc := &source{hidden: c.hidden}
		start := time.Now()
		log.Note(doc, toast, start)
		if c.between != nil {
			c.between(&log)
		}
		log.Note(doc, c.last, start.Add(c.shownFor))
		if got := log.Take("", 0, 0).Messages; len(got) != c.want {
			t.Errorf("%s: reported %v, want %d messages", name, got, c.want)
		}
	}
}

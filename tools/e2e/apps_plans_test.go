//go:build unix

package e2e

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// These jobs are planned ahead by names. A plan uses only the names that the job's wording suggests, or that an earlier
// reply has shown.

func useDjango(v *visitor) {
	url, state := v.startApp("django")
	addOrderInDjango(v, url)
	v.sendPlan(`fill --name Search Tanaka
		press Enter
		click --name Shipped
		check --name 'Select all objects on this page'
		select --name Action 'Mark as rush'
		click --name Go`, "")

	v.equal(
		v.stored("django", state),
		"B-2001 | Chloe Moreau | paid | 2027-03-15 14:30 | fragile, gift | Leave at the side door | 2 Sencha, 1 Teapot\n"+
			"rush for Tanaka: 5 of 5 shipped, 0 others",
	)
}

func addOrderInDjango(v *visitor, url string) {
	stop := v.sendPlan("open "+url+`/admin/
		fill --name Username admin
		fill --name Password `+v.token+`
		click --name 'Log in'
		click --name Add --within Orders
		fill --name Ref B-2001
		select --name Customer 'Chloe Moreau'
		select --name Status Paid
		fill --name Date 2027-03-15
		fill --name Time 14:30
		select --name Tags fragile gift
		fill --name Note 'Leave at the side door'`, "NO_TARGET")
	v.has(stop, `"Choose selected tags"`, `"Advanced" collapsed`, `"Add another Line"`)
	v.sendPlan(`click --name 'Choose selected tags'
		click --name Advanced
		fill --name Note 'Leave at the side door'
		fill --name Product Sencha
		fill --name Quantity 2
		click --name 'Add another Line'
		fill --name Product Teapot
		fill --name Quantity 1
		click --name Save`, "")
}

func useWordPress(v *visitor) {
	url, state := v.startApp("wordpress")
	publishInWordPress(v, url)
	v.equal(v.stored("wordpress", state), wordPressPost("A day in Lisbon", "What to pack", "harbour.png", "portugal"))
}

func wordPressPost(title, heading, picture, tag string) string {
	return title + " | paragraph: We took the early tram. | heading: " + heading +
		" | list: Good shoes, A light coat | image: " + picture + " | categories: Travel | tags: " + tag
}

func publishInWordPress(v *visitor, url string) {
	v.writePicture("harbour.png")
	v.sendPlan("open "+url+`/wp-admin/post-new.php
		fill --name Username admin
		fill --name Password `+v.token+`
		click --name 'Log in'
		click --name Close --within dialog --optional
		fill --name Title 'A day in Lisbon'
		press Enter
		type 'We took the early tram.'
		press Enter
		type '## What to pack'
		press Enter
		type '- Good shoes'
		press Enter
		type 'A light coat'
		press Enter
		press Enter
		type /image
		press Enter
		upload harbour.png`, "")
	v.sendPlan(`click --name Post --within 'Editor settings'
		click --name Categories
		check --name Travel
		click --name Tags
		fill --name Tag portugal
		press Enter
		click --name Publish --within 'Editor top bar'
		click --name Publish
		expect --text 'is now live'`, "")
}

func useNodeRED(v *visitor) {
	url, state := v.startApp("node-red")
	v.sendPlan("open "+url, "")
	canvas := v.markAt(`MARK region "" svg`)
	v.sendPlan(fmt.Sprintf(`press Escape
		drag --name inject %[1]s --offset 120,120
		drag --name function %[1]s --offset 320,120
		drag --name debug %[1]s --offset 520,120`, canvas), "")
	reply := v.sendPlan(`drag --name 'timestamp (right)' --to-name 'function 1 (left)'
		drag --name 'function 1 (right)' --to-name 'debug 1 (left)'
		dblclick --name 'function 1'
		fill --name Name Answer
		fill --name Editor 'const answer = 6 * 7;`+"\n"+`msg.payload = "answer " + answer;`+"\n"+`return msg;'
		click --name Done
		click --name Deploy
		click --name red-ui-tab-debug-link-button
		click --name 'timestamp (left)'`, "")
	v.has(reply, "answer 42")

	v.equal(v.stored("node-red", state), `inject "" -> [function], received 1
function "Answer" "const answer = 6 * 7;\nmsg.payload = \"answer \" + answer;\nreturn msg;" -> [debug], received 1
debug "debug 1" -> [], received 1`)
}

func useStreamlit(v *visitor) {
	url, state := v.startApp("streamlit")
	sales, err := os.ReadFile("testdata/apps/streamlit/sales.csv")
	v.must(err)
	v.write("sales.csv", string(sales))
	reply := v.sendPlan("open "+url+`
		upload sales.csv
		fill --name Discount 25
		click --name Remove --within Regions
		select --name Regions South East
		select --name Currency EUR
		fill --name Since 2026-03-01
		check --name 'Include tax'
		click --name Save`, "")
	v.has(reply, "1620.00 EUR", "Matcha", "Report saved.")

	v.equal(v.stored("streamlit", state), `{"file": "sales.csv", "discount": 25, "prices": [0, 800], `+
		`"regions": ["East", "South"], "since": "2026-03-01", "tax": true, "total": "1620.00 EUR", "first": "Matcha"}`)
}

// replays is how often a recipe of a real app's job is replayed, each time with other values.
const replays = 10

func TestRecipesOfRealApps(t *testing.T) {
	folder := os.Getenv("GW_TEST_APPS")
	if folder == "" {
		t.Skip("make e2e runs it")
	}
	t.Run("django", func(t *testing.T) {
		v := &visitor{user: newHostOwner(t), apps: folder}
		url, state := v.startApp("django")
		addOrderInDjango(v, url)
		v.do(
			"record save job.yaml --var ref=B-2001 --var 'customer=Chloe Moreau' --var day=2027-03-15 --var tea=Sencha",
		)
		v.Log(v.read("job.yaml"))
		customers := []string{"Ada Silva", "Bruno Novak", "Elena Okafor"}
		for i := range replays {
			ref, customer := fmt.Sprint("C-", i), customers[i%len(customers)]
			day, tea := fmt.Sprint("2028-01-", 10+i), fmt.Sprint("Oolong ", i)
			v.replayFresh("ref="+ref, "customer="+customer, "day="+day, "tea="+tea)
			v.has(v.stored("django", state), fmt.Sprintf(
				"%s | %s | paid | %s 14:30 | fragile, gift | Leave at the side door | 2 %s, 1 Teapot",
				ref,
				customer,
				day,
				tea,
			))
		}
	})
	t.Run("wordpress", func(t *testing.T) {
		v := &visitor{user: newHostOwner(t), apps: folder}
		url, state := v.startApp("wordpress")
		publishInWordPress(v, url)
		v.do("record save job.yaml --var 'title=A day in Lisbon' --var 'heading=What to pack' --var tag=portugal")
		v.Log(v.read("job.yaml"))
		for i := 1; i <= replays; i++ {
			title, heading, tag := fmt.Sprint("Day ", i, " in Porto"), fmt.Sprint("Bag ", i), fmt.Sprint("north", i)
			v.replayFresh("title="+title, "heading="+heading, "tag="+tag)
			posts := strings.Split(v.stored("wordpress", state), "\n")
			v.equal(posts[len(posts)-1], wordPressPost(title, heading, fmt.Sprintf("harbour-%d.png", i), tag))
		}
	})
}

// replayFresh replays job.yaml without the sign-in of its recording, with the app's password and these variables.
func (v *visitor) replayFresh(variables ...string) {
	v.Helper()
	flags := []string{"--var", "password=" + v.token}
	for _, variable := range variables {
		flags = append(flags, "--var", variable)
	}
	v.do("record replay job.yaml --fresh", flags...)
}

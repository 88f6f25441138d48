package main

import "testing"

func TestAverages(t *testing.T) {
	results := []result{
		{overlap: compareRuns("один два три четыре пять", "один, два три четыре")},
		{overlap: compareRuns("", "too short")},
	}
	if precision, recall := averages(results); precision != 0.5 || recall != 0.5 {
		t.Errorf("got precision %v and recall %v", precision, recall)
	}
}

package session

import (
	"testing"

	"gateway/libs/home"
)

func TestNumbersAreNotReusedAfterACrash(t *testing.T) {
	const blockSize = 10
	tests := []struct {
		name             string
		issued, wantNext int
	}{
		{"none issued", 0, 1},
		{"part of a block", 3, 11},
		{"exactly one block", 10, 11},
		{"into the second block", 11, 21},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			dir := home.Dir(t.TempDir())
			before := loadCounters(dir).counter("a", blockSize)
			for want := 1; want <= test.issued; want++ {
				if got := before.Next(); got != want {
					t.Fatalf("Next = %d, want %d", got, want)
				}
			}
			after := loadCounters(dir)
			if got := after.counter("a", blockSize).Next(); got != test.wantNext {
				t.Errorf("the next host starts at %d, want %d", got, test.wantNext)
			}
			if got := after.counter("b", blockSize).Next(); got != 1 {
				t.Errorf("another counter starts at %d, want 1", got)
			}
		})
	}
}

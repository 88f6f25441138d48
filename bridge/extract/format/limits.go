package format

import "gateway/libs/problem"

const (
	// MaxCells is the limit on the tables of one file or page. Empty cells count, since short rows are filled up.
	MaxCells = 5_000_000
	// MaxTextMiB is the limit on the text of those tables, which a small file can repeat many times.
	MaxTextMiB = 128
)

// CheckWritable refuses to write whole tables in a format that would repeat their headers beyond the limit on text.
func CheckWritable(format string, tables ...Table) error {
	size := 0
	for _, table := range tables {
		size += len(table.Rows) * table.leastRowSize(format)
	}
	if size > MaxTextMiB<<20 {
		return problem.New(problem.BadRequest, "as %s, which repeats the headers in every row, the rows are over the limit of %d MiB",
			format, MaxTextMiB).
			Try("use csv")
	}
	return nil
}

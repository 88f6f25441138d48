package format

import "gateway/libs/problem"

const (
	// MaxCells limits the cells in all the tables of one file or page. Empty cells count, since short rows are padded.
	MaxCells = 5_000_000
	// MaxTextMiB limits the text of those tables. A small file can expand by repeating one string many times.
	MaxTextMiB = 128
)

// CheckWritable returns an error if the tables would exceed MaxTextMiB in a format that repeats the headers in each
// row.
func CheckWritable(format string, tables ...Table) error {
	size := 0
	for _, table := range tables {
		size += len(table.Rows) * table.minRowSize(format)
	}
	if size > MaxTextMiB<<20 {
		const message = "as %s, which repeats the headers in every row, the rows are over the limit of %d MiB"
		return problem.New(problem.BadRequest, message, format, MaxTextMiB).Try("use csv")
	}
	return nil
}

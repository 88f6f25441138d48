module gateway/scripts

go 1.26.0

require (
	gateway/libs v0.0.0-00010101000000-000000000000
	github.com/evanw/esbuild v0.28.2
)

require (
	github.com/agnivade/levenshtein v1.2.2 // indirect
	golang.org/x/sys v0.51.0 // indirect
)

replace gateway/libs => ../libs

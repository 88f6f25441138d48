module gateway/libs

go 1.26.0

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/editorconfig-checker/editorconfig-checker/v3 v3.7.0
	github.com/gofrs/flock v0.13.2
	github.com/google/jsonschema-go v0.4.4
	github.com/spf13/cobra v1.10.2
	github.com/spf13/pflag v1.1.0
	golang.org/x/image v0.49.0
	golang.org/x/sys v0.51.0
	golang.org/x/term v0.49.0
	golang.org/x/text v0.45.0
)

require (
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	github.com/wlynxg/chardet v1.0.5 // indirect
)

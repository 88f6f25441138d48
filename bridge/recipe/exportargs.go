package recipe

import "encoding/json"

// ArgsAsWritten returns only the arguments that the recipe gives to a step, for translating it to another language.
// Each reference is replaced by what standIn returns. Nothing is escaped, and relative paths stay relative.
func (s *Step) ArgsAsWritten(standIn func(name, column string) string) json.RawMessage {
	encoded, _ := s.args.json(func(scalar *value) (string, error) {
		return scalar.template.expand(
			func(name, column string) (string, error) { return standIn(name, column), nil },
			false,
		)
	}) // A stand-in never fails.
	return encoded
}

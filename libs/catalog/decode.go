package catalog

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"gateway/libs/problem"
	"gateway/libs/spelling"
)

// maxNumber bounds numeric arguments. It is large enough for a date in seconds since 1970.
const maxNumber = 1e12

type object = map[string]json.RawMessage

// wrappers are the keys under which some clients nest all the arguments.
var wrappers = []string{"args", "arguments", "parameters", "data", "input", "properties", "props"}

// Decode reads a call's arguments. It takes synonyms, camelCase, and numbers sent as strings, and
// refuses an argument that it does not know, because a dropped argument is a silent wrong action.
func (t Tool[A, R]) Decode(raw []byte) (args A, err error) {
	err = t.decode(raw, &args)
	return args, err
}

// Canonical validates arguments as Decode does, and returns them as JSON with synonyms replaced by the proper names.
func (e *Entry) Canonical(raw []byte) ([]byte, error) {
	args := reflect.New(e.args).Interface()
	if err := e.decode(raw, args); err != nil {
		return nil, err
	}
	return json.Marshal(args)
}

// argumentFields reads a call's arguments as an object, without the wrapper that some clients put around it.
func argumentFields(raw []byte) (object, error) {
	if len(bytes.TrimSpace(raw)) == 0 || isNull(raw) {
		return object{}, nil
	}
	fields, err := asObject(raw, "the arguments")
	if err != nil {
		return nil, err
	}
	for _, key := range wrappers {
		if inner, ok := fields[key]; ok && len(fields) == 1 {
			if unwrapped, err := asObject(inner, key); err == nil {
				fields = unwrapped
			}
		}
	}
	if fields == nil {
		return object{}, nil
	}
	return fields, nil
}

func (e *Entry) decode(raw []byte, args any) error {
	fields, err := argumentFields(raw)
	if err != nil {
		return err
	}
	return decodeFields(fields, args)
}

// decodeFields fills in and validates the struct that args points to.
func decodeFields(fields object, args any) error {
	clean, err := normalizeObject(fields, reflect.TypeOf(args).Elem(), "")
	if err != nil {
		return err
	}
	data, err := json.Marshal(clean)
	if err == nil {
		err = json.Unmarshal(data, args)
	}
	if checked, ok := args.(interface{ check() error }); ok && err == nil {
		err = checked.check()
	}
	return err
}

// bad returns a BAD_REQUEST error.
func bad(format string, args ...any) *problem.Error {
	return problem.New(problem.BadRequest, format, args...)
}

// unquote returns the content of a JSON string, and any other value as it is.
func unquote(raw json.RawMessage) []byte {
	var text string
	if json.Unmarshal(raw, &text) == nil && !isNull(raw) {
		return []byte(text)
	}
	return bytes.TrimSpace(raw)
}

func isNull(raw json.RawMessage) bool { return string(bytes.TrimSpace(raw)) == "null" }

func asObject(raw json.RawMessage, path string) (object, error) {
	var fields object
	if err := json.Unmarshal(unquote(raw), &fields); err != nil {
		cause := "another kind of value was given"
		if !json.Valid(raw) {
			cause = err.Error()
		}
		return nil, bad("%s must be a JSON object: %s", path, cause).Try(`write {"name": value}`)
	}
	return fields, nil
}

// normalizeObject replaces synonyms with the arguments' proper names, and converts each value. It refuses unknown,
// repeated and missing arguments. Errors put prefix before an argument's name.
func normalizeObject(fields object, t reflect.Type, prefix string) (map[string]any, error) {
	if t == reflect.TypeFor[Condition]() {
		fields = expandShorthand(fields)
	}
	params := paramsOf(t)
	clean := map[string]any{}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		param, err := FindParam(params, key, prefix)
		if err != nil {
			return nil, err
		}
		if isNull(fields[key]) {
			continue
		}
		value, err := normalizeValue(fields[key], param.goType, param, prefix+param.Name)
		if err != nil {
			return nil, err
		}
		if earlier, twice := clean[param.Name]; twice && !reflect.DeepEqual(earlier, value) {
			return nil, bad("%s%s is given twice, once as %q", prefix, param.Name, key).Try("give it once")
		}
		clean[param.Name] = value
	}
	for _, param := range params {
		if _, given := clean[param.Name]; param.Required && !given {
			return nil, bad("%s%s is missing", prefix, param.Name).Try("add %s", param)
		}
	}
	return clean, nil
}

// FindParam finds an argument by its name or a synonym. An error puts prefix before the unknown name.
func FindParam(params []Param, key, prefix string) (Param, error) {
	// Folding every name is slow, and most callers spell names exactly.
	if at := slices.IndexFunc(params, func(param Param) bool { return param.Name == key }); at >= 0 {
		return params[at], nil
	}
	var names []string
	for _, param := range params {
		if spelling.Fold(param.Name) == spelling.Fold(key) {
			return param, nil
		}
		names = append(names, param.Name)
	}
	for _, param := range params {
		if slices.Contains(param.Synonyms, spelling.Fold(key)) {
			return param, nil
		}
	}
	return Param{}, bad("unknown argument %q", prefix+key).Try("%s", spelling.Suggest(key, names))
}

// normalizeValue converts one argument to the JSON form that its Go type expects. Errors call the argument by path.
func normalizeValue(raw json.RawMessage, goType reflect.Type, param Param, path string) (any, error) {
	switch goType {
	case reflect.TypeFor[FormFields](), reflect.TypeFor[Object]():
		_, err := asObject(raw, path)
		return json.RawMessage(unquote(raw)), err
	case reflect.TypeFor[Value]():
		return raw, nil
	}
	switch goType.Kind() {
	case reflect.Struct:
		fields, err := asObject(raw, path)
		if err != nil {
			return nil, err
		}
		return normalizeObject(fields, goType, path+".")
	case reflect.Map:
		return normalizeMap(raw, goType.Elem(), param, path)
	case reflect.Slice:
		return normalizeList(raw, goType.Elem(), param, path)
	case reflect.Bool:
		value, err := strconv.ParseBool(string(unquote(raw)))
		if err != nil {
			return nil, wrongValue(raw, param, path, "true or false")
		}
		return value, nil
	case reflect.Int, reflect.Float64:
		return normalizeNumber(raw, goType, param, path)
	default:
		return normalizeString(raw, goType, param, path)
	}
}

func wrongValue(raw json.RawMessage, param Param, path, want string) error {
	return bad("%s must be %s, not %.60s", path, want, raw).Try("correct %s", param)
}

func normalizeMap(raw json.RawMessage, valueType reflect.Type, param Param, path string) (any, error) {
	fields, err := asObject(raw, path)
	if err != nil {
		return nil, err
	}
	normalized := map[string]any{}
	for key, value := range fields {
		normalized[key], err = normalizeValue(value, valueType, param, path+"."+key)
		if err != nil {
			return nil, err
		}
	}
	return normalized, nil
}

// normalizeNumber also accepts a number that was sent as a string.
func normalizeNumber(raw json.RawMessage, goType reflect.Type, param Param, path string) (any, error) {
	value, err := strconv.ParseFloat(strings.TrimSpace(string(unquote(raw))), 64)
	isInteger := goType.Kind() == reflect.Int
	var want string
	switch {
	case err != nil || math.IsNaN(value):
		want = "a number"
	case isInteger && math.Abs(value) > math.MaxInt32:
		want = fmt.Sprintf("at most %d", math.MaxInt32)
	case math.Abs(value) > maxNumber:
		want = fmt.Sprintf("at most %.0f", maxNumber)
	case isInteger && value != math.Trunc(value):
		want = "a whole number"
	case value < 0 && !param.Signed:
		want = "zero or more"
	default:
		return value, nil
	}
	return nil, wrongValue(raw, param, path, want)
}

// normalizeString also accepts a number or a boolean as text, and a value of an enum in any case.
func normalizeString(raw json.RawMessage, goType reflect.Type, param Param, path string) (any, error) {
	isObjectOrList := raw[0] == '{' || raw[0] == '['
	if isObjectOrList && goType != reflect.TypeFor[JSONText]() {
		return nil, wrongValue(raw, param, path, "text")
	}
	text := string(unquote(raw))
	if len(param.Enum) == 0 {
		return text, nil
	}
	for _, option := range param.Enum {
		if spelling.Fold(option) == spelling.Fold(text) {
			return option, nil
		}
	}
	return nil, bad("%s cannot be %.60q", path, text).Try("%s", spelling.Suggest(text, param.Enum))
}

// listItems returns the items of a list. It also accepts a single item in place of a list.
func listItems(raw json.RawMessage) (items []json.RawMessage) {
	if json.Unmarshal(unquote(raw), &items) != nil {
		return []json.RawMessage{raw}
	}
	return items
}

func normalizeList(raw json.RawMessage, item reflect.Type, param Param, path string) (any, error) {
	items := listItems(raw)
	clean := make([]any, len(items))
	for i, raw := range items {
		var err error
		clean[i], err = normalizeValue(raw, item, param, fmt.Sprintf("%s[%d]", path, i))
		if err != nil {
			return nil, err
		}
	}
	return clean, nil
}

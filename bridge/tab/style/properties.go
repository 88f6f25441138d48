package style

import (
	"regexp"
	"slices"
	"strings"
)

// mainProperties are the properties of a summary, the most telling first.
var mainProperties = strings.Fields(`
	display position width min-width max-width height min-height max-height margin padding overflow visibility opacity
	inset z-index transform float flex flex-direction flex-wrap grid-template-columns grid-column gap justify-content
	align-items align-self color background-color font-size font-weight font-family line-height white-space text-overflow
	text-align pointer-events border-width border-style border-color border-radius background-image aspect-ratio`)

// alwaysShown are in a summary even if none of the page's rules sets them.
var alwaysShown = []string{"display", "color", "font-size"}

// boxProperties make up the box model.
var boxProperties = []string{"margin", "padding", "border-width", "box-sizing", "width", "height"}

// borderParts are easier to read than the 17 longhands of border.
var borderParts = []string{"border-width", "border-style", "border-color"}

// inheritedProperty matches the longhands that CSS defines as inherited. No browser API tells which they are.
var inheritedProperty = regexp.MustCompile(`^(-webkit-)?(` + strings.Join(strings.Fields(`
	accent-color border-(collapse|(horizontal|vertical)-spacing) caption-side caret-.* clip-rule color color-.* cursor
	direction dominant-baseline dynamic-range-limit empty-cells fill fill-.* font-.* forced-color-adjust hanging-punctuation
	hyphenate-.* hyphens image-(orientation|rendering) interactivity interpolate-size letter-spacing line-(break|height)
	list-style-.* locale marker-.* math-.* orphans overflow-wrap paint-order pointer-events print-color-adjust quotes
	rtl-ordering ruby-.* scrollbar-color shape-rendering speak stroke stroke-.* tab-size tap-highlight-color
	text-(align|align-last|anchor|autospace|box-edge|combine|combine-upright|decoration-skip-ink|emphasis-.*|fill-color)
	text-(indent|justify|orientation|rendering|security|shadow|size-adjust|spacing-trim|stroke-.*|transform)
	text-(underline-.*|wrap-.*) user-(modify|select) visibility white-space-collapse widows word-(break|spacing)
	interest-delay-.* text-fit window-drag writing-mode`), "|") + `)$`)

func isCustom(property string) bool { return strings.HasPrefix(property, "--") }

// flow is the direction of an element's text, which decides what its logical properties stand for.
type flow struct {
	WritingMode string `json:"writingMode"`
	Direction   string `json:"direction"`
}

func (f flow) isVertical() bool {
	return strings.HasPrefix(f.WritingMode, "vertical") || strings.HasPrefix(f.WritingMode, "sideways")
}

// sides returns the physical sides for "start" and "end" on the block axis and on the inline axis.
func (f flow) sides() (block, inline map[string]string) {
	blockSides, inlineSides := []string{"top", "bottom"}, []string{"left", "right"}
	if f.isVertical() {
		blockSides, inlineSides = inlineSides, blockSides
	}
	if strings.HasSuffix(f.WritingMode, "-rl") {
		slices.Reverse(blockSides)
	}
	if (f.Direction == "rtl") != (f.WritingMode == "sideways-lr") {
		slices.Reverse(inlineSides)
	}
	byEnd := func(sides []string) map[string]string { return map[string]string{"start": sides[0], "end": sides[1]} }
	return byEnd(blockSides), byEnd(inlineSides)
}

var (
	logicalSide   = regexp.MustCompile(`^(.*)-(block|inline)-(start|end)(.*)$`)
	logicalCorner = regexp.MustCompile(`^(border|corner)-(start|end)-(start|end)-(radius|shape)$`)
	logicalSize   = regexp.MustCompile(`^(.*)(block|inline)-size$`)
	logicalAxis   = regexp.MustCompile(`^(overflow|overscroll-behavior)-(block|inline)$`)
)

// physical returns the physical longhand that a logical one stands for, and any other longhand as it is.
func (f flow) physical(longhand string) string {
	mayBeLogical := strings.Contains(longhand, "block") || strings.Contains(longhand, "inline") ||
		strings.Contains(longhand, "-start-") || strings.Contains(longhand, "-end-")
	if isCustom(longhand) || !mayBeLogical {
		return longhand
	}
	block, inline := f.sides()
	choose := func(axis, horizontal, vertical string) string {
		if (axis == "inline") != f.isVertical() {
			return horizontal
		}
		return vertical
	}
	if match := logicalSide.FindStringSubmatch(longhand); match != nil {
		side := block[match[3]]
		if match[2] == "inline" {
			side = inline[match[3]]
		}
		return strings.TrimPrefix(match[1]+"-"+side+match[4], "inset-")
	}
	if match := logicalCorner.FindStringSubmatch(longhand); match != nil {
		sides := []string{block[match[2]], inline[match[3]]}
		if f.isVertical() {
			slices.Reverse(sides)
		}
		return strings.Join([]string{match[1], sides[0], sides[1], match[4]}, "-")
	}
	if match := logicalSize.FindStringSubmatch(longhand); match != nil {
		return match[1] + choose(match[2], "width", "height")
	}
	if match := logicalAxis.FindStringSubmatch(longhand); match != nil {
		return match[1] + "-" + choose(match[2], "x", "y")
	}
	return longhand
}

var (
	nameSeparator = regexp.MustCompile(`[\s,]+`)
	capital       = regexp.MustCompile(`([a-z])([A-Z])`)
)

// propertyNames splits a caller's lists of properties, and spells each as CSS does. It also takes backgroundColor and
// var(--brand).
func propertyNames(given []string) (names []string) {
	for _, name := range nameSeparator.Split(strings.Join(given, " "), -1) {
		if inner, isVariable := strings.CutPrefix(name, "var("); isVariable {
			name = strings.TrimSuffix(inner, ")")
		}
		if !isCustom(name) {
			name = strings.ToLower(capital.ReplaceAllString(name, "$1-$2"))
		}
		// A model may send true for "the main ones".
		if name != "" && name != "true" && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

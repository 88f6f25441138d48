package view

import (
	"context"
	"slices"
	"strings"

	"gateway/libs/textfmt"
)

// maxPlaceName limits the name of a landmark or a frame in a list of candidates.
const maxPlaceName = 40

// listElements lists candidates for an error message, each on a new line, with its mark and where it is. A section or a
// landmark is named only if it tells the element from another of the same name. A dialog and a frame always are.
func listElements(ctx context.Context, elements []Element) string {
	var list strings.Builder
	for _, element := range elements {
		differs := func(part func(Element) string) bool {
			return slices.ContainsFunc(elements, func(other Element) bool {
				return other.Name == element.Name && part(other) != part(element)
			})
		}
		line := element.Doc.Render(element.WithContext())
		isNewSection := !strings.Contains(element.Within, element.Section) && element.Section != element.RegionName
		if isNewSection && differs(func(e Element) string { return e.Section }) {
			line += " under " + quoteFromPage(element.Section)
		}
		isInDialog := strings.HasSuffix(element.Region, "dialog")
		if element.Region != "" && (isInDialog || differs(func(e Element) string { return e.Region + e.RegionName })) {
			line += " in the " + element.Region + nameSuffix(element.RegionName, element.Within)
		}
		if labels, err := FrameLabels(ctx, element.Doc); err == nil && len(labels) > 0 {
			line += " in the frame" + nameSuffix(labels[0], "frame")
		}
		list.WriteString("\n" + line)
	}
	return list.String()
}

// nameSuffix returns a space and the quoted name of a place, or "" if it has none or the name has just been said.
func nameSuffix(name, said string) string {
	if name == "" || name == said {
		return ""
	}
	return " " + quoteFromPage(textfmt.Truncate(name, maxPlaceName))
}

// quoteFromPage quotes a page's text for a message, so that it cannot be taken for a mark.
func quoteFromPage(text string) string { return textfmt.EscapeMarks(textfmt.Quote(text)) }

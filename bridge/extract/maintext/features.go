package maintext

// This file computes the numbers from which the trees judge each block. A change to them, or to the blocks and
// tokens that they derive from, needs a new model: see scripts/maintext.

// Table holds the same number of features for each block of a page.
type Table struct {
	Width  int
	Values []float32
}

// Row returns the features of one block.
func (t Table) Row(index int) []float32 { return t.Values[index*t.Width : (index+1)*t.Width] }

const (
	// groupLevels is how many of the ever larger groups around a block are described.
	groupLevels = 4
	// longBlockLength is the length of a block that has a sentence or two.
	longBlockLength = 120
	// absent is the value of a feature that does not apply.
	absent = -99
)

// pageMeasures describes the page as a whole.
func (p *Page) pageMeasures() []float32 {
	root := p.elements[0]
	long, priced, code, linkedHeadings, articles, twins := 0, 0, 0, 0, 0, 0
	var regions regionSet
	for _, block := range p.Blocks {
		own := block.element.regions
		regions |= own
		long += count(block.counts.length >= longBlockLength)
		priced += count(block.counts.currencies > 0 && block.counts.length < minProseLength)
		code += count(own.has(inCode))
		linkedHeadings += count(own.has(inHeading) && 2*block.counts.linked > block.counts.length)
	}
	repeatedProse := 0
	for _, el := range p.elements {
		articles += count(regionsByTag[el.node.DataAtom].has(inArticle))
		if el.blockCount() > 2 && !el.regions.has(inNav|inHeader|inFooter) {
			twins = max(twins, el.twins)
		}
	}
	for _, block := range p.Blocks {
		if block.element.mostTwins > 2 {
			repeatedProse += block.counts.prose
		}
	}
	return []float32{
		float32(len(p.Blocks)), float32(root.counts.length), float32(root.counts.prose),
		ratio(root.counts.linked, root.counts.length), ratio(repeatedProse, root.counts.prose),
		float32(long), float32(priced), float32(code), float32(linkedHeadings), float32(articles), float32(twins),
		flag(regions.has(inMain)), flag(regions.has(inH1)),
	}
}

// kinSums are the sums over the blocks that have the same path of tags and classes.
type kinSums struct {
	blocks int
	counts textCounts
}

// repeats tells how often each block's text occurs on the page, and how often before the block.
type repeats struct{ total, earlier []int }

func (p *Page) findRepeats() repeats {
	texts := make([]Token, len(p.Blocks))
	found := repeats{total: make([]int, len(p.Blocks)), earlier: make([]int, len(p.Blocks))}
	seen := make(map[Token]int, len(p.Blocks))
	for i, block := range p.Blocks {
		texts[i] = tokenOfWords(block.words[:min(len(block.words), maxComparedWords)])
		found.earlier[i] = seen[texts[i]]
		seen[texts[i]]++
	}
	for i, text := range texts {
		found.total[i] = seen[text]
	}
	return found
}

// Features returns the features of the page's blocks.
func (p *Page) Features(scores WordScores) Table {
	pageFeatures := append(p.pageMeasures(), scores.Types[:]...)
	title := wordSetOf(p.hints.Title)
	description := pairSetOf(p.hints.Description)
	embedded := pairSetOf(p.hints.Embedded)
	repeated := p.findRepeats()
	headings := p.HeadingsAbove()
	kin := map[Token]*kinSums{}
	for _, block := range p.Blocks {
		if kin[block.element.path] == nil {
			kin[block.element.path] = &kinSums{}
		}
		kin[block.element.path].blocks++
		kin[block.element.path].counts.add(block.counts)
	}
	windows := p.newWindows()

	var table Table
	for i, block := range p.Blocks {
		row := table.Values
		row = append(row, pageFeatures...)
		row = block.appendTextFeatures(row)
		row = append(row, title.shareOf(block.words), description.shareOfPairs(block.words))
		row = append(row, embedded.shareOfPairs(block.words), float32(repeated.total[i]), float32(repeated.earlier[i]))
		row = append(row, scores.Blocks[i][:]...)
		row = p.appendPlaceFeatures(row, i, headings[i])
		row = p.appendGroupFeatures(row, block)
		own := kin[block.element.path]
		row = append(row, float32(own.blocks), ratio(own.counts.length, own.blocks))
		row = append(
			row,
			ratio(own.counts.prose, p.elements[0].counts.prose),
			ratio(own.counts.linked, own.counts.length),
		)
		row = p.appendNeighbourFeatures(row, i, scores, windows)
		if i == 0 {
			table.Width = len(row)
			row = append(make([]float32, 0, table.Width*len(p.Blocks)), row...)
		}
		table.Values = row
	}
	return table
}

func (b *Block) appendTextFeatures(row []float32) []float32 {
	c := b.counts
	row = append(row,
		float32(c.length), float32(c.words), ratio(c.length, c.words), float32(c.pieces), float32(c.links),
		ratio(c.linked, c.length), ratio(c.bold, c.length), ratio(c.digits, c.length), ratio(c.capitals, c.words),
		ratio(c.symbols, c.length), ratio(c.commas, c.words), float32(c.sentenceEnds), float32(c.currencies),
		flag(isSentenceEnd(c.last)), flag(c.last == ':'), flag(c.last == '?'), flag(c.last == '…'),
	)
	for bit := range regionCount {
		row = append(row, flag(b.element.regions.has(1<<bit)))
	}
	return row
}

// appendPlaceFeatures says where a block is: in the page, and relative to the title and to the heading above it.
func (p *Page) appendPlaceFeatures(row []float32, index, heading int) []float32 {
	block := p.Blocks[index]
	total := p.elements[0].counts.length
	row = append(row,
		ratio(index, len(p.Blocks)), ratio(block.start, total), float32(total-block.start),
		float32(block.element.depth), float32(block.element.twins), float32(block.element.mostTwins),
		float32(block.element.images),
	)
	if heading < 0 {
		row = append(row, absent, absent)
	} else {
		row = append(row, float32(index-heading), float32(block.start-p.Blocks[heading].start))
	}
	if p.heading < 0 {
		return append(row, absent, absent, absent, absent, absent)
	}
	title := p.Blocks[p.heading]
	shared := commonAncestor(block.element, title.element)
	return append(row,
		float32(index-p.heading), float32(block.start-title.start), ratio(shared.counts.length, total),
		float32(block.element.depth-shared.depth), float32(title.element.depth-shared.depth),
	)
}

// firstGroup returns the innermost element that has the block and another, or nil.
func (b *Block) firstGroup() *element {
	if b.element.blockCount() > 1 {
		return b.element
	}
	return b.element.group
}

func (p *Page) appendGroupFeatures(row []float32, block *Block) []float32 {
	root := p.elements[0]
	group := block.firstGroup()
	for range groupLevels {
		if group == nil {
			group = root
		}
		c := group.counts
		row = append(
			row,
			ratio(c.prose, root.counts.prose),
			ratio(c.linked, c.length),
			ratio(c.length, group.blockCount()),
			float32(
				group.blockCount(),
			),
			ratio(group.images, group.blockCount()),
			ratio(c.currencies, group.blockCount()),
		)
		group = group.group
	}
	return row
}

// windows holds running sums over the blocks, from which the sum over any run of blocks follows.
type windows struct{ length, linked, prose []int }

func (p *Page) newWindows() windows {
	size := len(p.Blocks) + 1
	w := windows{make([]int, size), make([]int, size), make([]int, size)}
	for i, block := range p.Blocks {
		w.length[i+1] = w.length[i] + block.counts.length
		w.linked[i+1] = w.linked[i] + block.counts.linked
		w.prose[i+1] = w.prose[i] + block.counts.prose
	}
	return w
}

func (p *Page) appendNeighbourFeatures(row []float32, index int, scores WordScores, w windows) []float32 {
	for _, other := range []int{index - 1, index + 1} {
		if other < 0 || other >= len(p.Blocks) {
			row = append(row, absent, absent, absent, absent, absent)
			continue
		}
		neighbour := p.Blocks[other]
		row = append(
			row,
			float32(neighbour.counts.length),
			ratio(neighbour.counts.linked, neighbour.counts.length),
			flag(
				neighbour.element.regions.has(inHeading),
			),
			flag(neighbour.element.path == p.Blocks[index].element.path),
			scores.Blocks[other][textScore],
		)
	}
	const reach = 8
	for _, span := range [][2]int{{max(0, index-reach), index}, {index + 1, min(len(p.Blocks), index+1+reach)}} {
		length := w.length[span[1]] - w.length[span[0]]
		row = append(row, float32(length), ratio(w.linked[span[1]]-w.linked[span[0]], length))
	}
	return append(row, ratio(w.prose[index], w.prose[len(p.Blocks)]))
}

func count(isSo bool) int {
	if isSo {
		return 1
	}
	return 0
}

func flag(isSo bool) float32 { return float32(count(isSo)) }

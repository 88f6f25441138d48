package maintext

// Forest is a list of boosted trees, whose results add up to a score.
type Forest []Tree

// Tree is a decision tree. Its root is its first node.
type Tree []Node

// Node is a leaf if Left is 0, and Value is then its result. Otherwise a block goes to the node at Left if its feature
// is at most Value, and else to the node after that one.
type Node struct {
	Feature, Left uint16
	Value         float32
}

// Judge returns, for each row of a table, the probability that its block is main text.
func (f Forest) Judge(table Table) []float32 {
	if table.Width == 0 {
		return nil
	}
	scores := make([]float32, len(table.Values)/table.Width)
	// Each tree is applied to a batch of rows in turn, so that both stay in the processor's cache.
	const batchSize = 32
	for start := 0; start < len(scores); start += batchSize {
		end := min(start+batchSize, len(scores))
		for _, tree := range f {
			for i := start; i < end; i++ {
				scores[i] += tree.result(table.Row(i))
			}
		}
	}
	for i, score := range scores {
		scores[i] = Sigmoid(score)
	}
	return scores
}

func (t Tree) result(row []float32) float32 {
	node := t[0]
	for node.Left != 0 {
		next := node.Left
		if row[node.Feature] > node.Value {
			next++
		}
		node = t[next]
	}
	return node.Value
}

package main

import (
	"bytes"
	_ "embed"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strconv"

	"gateway/bridge/extract/maintext"
)

//go:embed fit_trees.py
var fitTreesProgram string

// fittedNode is a node in LightGBM's JSON.
type fittedNode struct {
	Feature   uint16      `json:"split_feature"`
	Threshold float64     `json:"threshold"`
	Left      *fittedNode `json:"left_child"`
	Right     *fittedNode `json:"right_child"`
	Result    float32     `json:"leaf_value"`
}

// fitForest has LightGBM fit trees to the examples' features. python is an interpreter that has that package.
func fitForest(python string, examples []*example, features map[*example]maintext.Table) (maintext.Forest, error) {
	var input []byte
	width := 0
	for _, e := range examples {
		for _, s := range e.samples {
			row := features[e].Row(s.block)
			width = len(row)
			for _, values := range [][]float32{{e.shares[s.block], s.weight / sampleWeight}, row} {
				for _, value := range values {
					input = binary.LittleEndian.AppendUint32(input, math.Float32bits(value))
				}
			}
		}
	}
	fit := exec.Command(python, "-c", fitTreesProgram, strconv.Itoa(width))
	fit.Stdin = bytes.NewReader(input)
	fit.Stderr = os.Stderr
	output, err := fit.Output()
	if err != nil {
		return nil, fmt.Errorf("%s, which needs the package lightgbm: %w", python, err)
	}
	var roots []*fittedNode
	if err := json.Unmarshal(output, &roots); err != nil {
		return nil, err
	}
	var forest maintext.Forest
	for _, root := range roots {
		forest = append(forest, flatten(root))
	}
	return forest, nil
}

// flatten lists a tree's nodes level by level, which puts the two children of a node next to each other.
func flatten(root *fittedNode) maintext.Tree {
	var tree maintext.Tree
	queue := []*fittedNode{root}
	for i := 0; i < len(queue); i++ {
		node := queue[i]
		if node.Left == nil {
			tree = append(tree, maintext.Node{Value: node.Result})
			continue
		}
		tree = append(
			tree,
			maintext.Node{Feature: node.Feature, Left: uint16(len(queue)), Value: float32(node.Threshold)},
		)
		queue = append(queue, node.Left, node.Right)
	}
	return tree
}

// Package model finds the local embedding model and runs it in the child process gw-model, so that the host needs no
// C code. Runner is the host's end of the pipe to that process, and Serve is gw-model's end. The subpackages have the
// other code that uses machine learning models.
//
//   - onnx runs embedding models and classifiers inside gw-model.
//   - pull downloads the embedding model, classifiers and ONNX Runtime.
//   - llm calls hosted language models.
//   - injection scores page text for prompt injection.
//
// The group is in layer 1. It may import security, internal and libs.
package model

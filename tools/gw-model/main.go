// Command gw-model installs and runs the local embedding model. It is the only command with C code in it.
package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"gateway/bridge/model"
	"gateway/bridge/model/onnx"
	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/home"
	"gateway/libs/problem"
)

func main() { cli.Main(newRoot) }

func newRoot(env *cli.Env) *cobra.Command {
	root := &cobra.Command{
		Use:   "gw-model",
		Short: "Install the local models that memory, decisions and the injection check use",
	}
	cli.Group(root, pullCommand(env), list(env), embed(env))
	root.AddCommand(
		serverCommand(env, model.ServeCommand, onnx.Load),
		serverCommand(env, model.ClassifyCommand, onnx.LoadClassifier),
	)
	return root
}

// serverCommand builds a hidden subcommand that the host runs as a child process. It loads a model, and answers
// requests on standard input. If the model cannot be loaded, every request is answered with the reason.
func serverCommand(env *cli.Env, name string, load func(model.Folder, string) (model.Infer, error)) *cobra.Command {
	return &cobra.Command{
		Use:    name,
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			infer, err := load(model.Folder{Dir: home.Dir(args[0])}, args[1])
			if err != nil {
				infer = func([]string) ([][]float32, error) { return nil, err }
			}
			return model.Serve(env.Stdin, env.Stdout, infer)
		},
	}
}

// withModelFolder returns a RunE that passes the models' folder to work, and prints the result.
func withModelFolder(
	env *cli.Env,
	work func(*cobra.Command, model.Folder, []string) (catalog.Result, error),
) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		dir, err := home.Find()
		if err != nil {
			return err
		}
		result, err := work(cmd, model.FolderOf(dir), args)
		if err != nil {
			return problem.From(err)
		}
		return env.PrintResult(result)
	}
}

// modelList is the result of pull and list.
type modelList struct {
	catalog.Status
	Folder string            `json:"folder"`
	Models []model.Installed `json:"models"`
}

func (l *modelList) Text() string {
	if len(l.Models) == 0 {
		return "no model is installed: gw-model pull gets one"
	}
	return fmt.Sprintf("%s, %d dimensions, in %s", l.Models[0].Name, l.Models[0].Dimensions, l.Folder)
}

func list(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "Say which model is installed", Args: cobra.NoArgs, Example: "  gw-model list",
		RunE: withModelFolder(env, func(_ *cobra.Command, folder model.Folder, _ []string) (catalog.Result, error) {
			installed, err := folder.Installed()
			if problem.Is(err, problem.NotConfigured) {
				return &modelList{Folder: folder.Path(), Models: []model.Installed{}}, nil
			}
			return &modelList{Folder: folder.Path(), Models: []model.Installed{installed}}, err
		}),
	}
}

// embedded is the result of embed.
type embedded struct {
	catalog.Status
	Vectors [][]float32 `json:"vectors"`
}

func (e *embedded) Text() string {
	var out strings.Builder
	for _, vector := range e.Vectors {
		_ = json.NewEncoder(&out).Encode(vector) // Finite numbers always encode.
	}
	return strings.TrimSpace(out.String())
}

func embed(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "embed TEXT...",
		Short:   "Print each text's vector, as for searching an export",
		Args:    cobra.MinimumNArgs(1),
		Example: "  gw-model embed 'why are there two tides a day'",
		RunE: withModelFolder(env, func(_ *cobra.Command, folder model.Folder, texts []string) (catalog.Result, error) {
			installed, err := folder.Installed()
			if err != nil {
				return nil, err
			}
			run, err := onnx.Load(folder, installed.ID)
			result := &embedded{}
			if err == nil {
				result.Vectors, err = run(texts)
			}
			return result, err
		}),
	}
}

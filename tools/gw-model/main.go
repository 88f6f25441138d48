// Command gw-model installs and runs the local embedding model. It is the only command with C code in it.
package main

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gateway/bridge/model"
	"gateway/bridge/model/onnx"
	"gateway/bridge/model/pull"
	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/home"
	"gateway/libs/problem"
)

func main() {
	cli.Main(func(env *cli.Env) *cobra.Command {
		root := cli.Group(
			&cobra.Command{
				Use:   "gw-model",
				Short: "Install the local models that memory, decisions and the injection check use",
			},
			pullCommand(env),
			list(env),
			embed(env),
		)
		for name, load := range map[string]func(model.Folder, string) (model.Infer, error){model.ServeCommand: onnx.Load, model.ClassifyCommand: onnx.LoadClassifier} {
			root.AddCommand(
				&cobra.Command{
					Use:    name,
					Hidden: true,
					Args:   cobra.ExactArgs(2),
					RunE: func(_ *cobra.Command, args []string) error {
						run, failure := load(model.Folder{Dir: home.Dir(args[0])}, args[1])
						if failure != nil {
							run = func([]string) ([][]float32, error) { return nil, failure }
						}
						return model.Serve(env.Stdin, env.Stdout, run)
					},
				},
			)
		}
		return root
	})
}

// inFolder makes a command's body of work on the models' folder.
func inFolder(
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

type listed struct {
	catalog.Status
	Folder string            `json:"folder"`
	Models []model.Installed `json:"models"`
}

func (l *listed) Text() string {
	if len(l.Models) == 0 {
		return "no model is installed: gw-model pull gets one"
	}
	return fmt.Sprintf("%s, %d dimensions, in %s", l.Models[0].Name, l.Models[0].Dimensions, l.Folder)
}

func pullCommand(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "pull [FOLDER]",
		Short:   "Download the model and ONNX Runtime (115 MB), or copy them from a folder",
		Args:    cobra.MaximumNArgs(1),
		Example: "  gw-model pull\n  HF_ENDPOINT=https://mirror.example gw-model pull\n  gw-model pull --from ./all-MiniLM-L6-v2\n  gw-model pull --classifier protectai/deberta-v3-base-prompt-injection-v2",
	}
	from := cmd.Flags().
		String("from", "", "a `FOLDER` with model.onnx and tokenizer.json, and perhaps ONNX Runtime's library")
	classifier := cmd.Flags().
		String("classifier", "", "get the text classifier with this `NAME` instead, or try the one in this folder")
	cmd.RunE = inFolder(
		env,
		func(cmd *cobra.Command, folder model.Folder, args []string) (_ catalog.Result, err error) {
			if onnx.Supported != nil {
				return nil, onnx.Supported
			}
			show, wipe := env.Progress()
			defer wipe()
			puller := pull.Puller{
				Folder:   folder,
				From:     cmp.Or(*from, strings.Join(args, "")),
				Progress: show,
				Try: func(id string) ([][]float32, error) {
					run, err := onnx.Load(folder, id)
					if err != nil {
						return nil, err
					}
					return run([]string{"a trial"})
				},
			}
			if puller.From != "" {
				puller.From, err = filepath.Abs(puller.From)
				if err != nil {
					return nil, err
				}
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
			defer stop()
			if *classifier != "" {
				return pullClassifier(ctx, puller, *classifier)
			}
			installed, err := puller.Pull(ctx)
			if host, absent := env.Client(); err == nil && absent == nil && host.Running() {
				// Asking has the host begin on the pages that it has.
				host.Call(ctx, catalog.MemoryStatus.Entry, catalog.MemoryStatusArgs{})
			}
			return &listed{Folder: folder.Path(), Models: []model.Installed{installed}}, err
		},
	)
	return cmd
}

func pullClassifier(ctx context.Context, puller pull.Puller, name string) (_ catalog.Result, err error) {
	if info, absent := os.Stat(name); absent == nil && info.IsDir() {
		name, err = filepath.Abs(name)
		if err != nil {
			return nil, err
		}
	}
	folder, err := puller.Classifier(ctx, name)
	if err != nil {
		return nil, err
	}
	labels, unlabelled := model.Labels(folder)
	run, err := onnx.LoadClassifier(puller.Folder, folder)
	err = cmp.Or(unlabelled, err)
	if err == nil {
		_, err = run([]string{"a trial"})
	}
	return &catalog.Said{
		Message: fmt.Sprintf(
			"it runs, with the labels %s. To use it, add to %s:\n[injection]\nenabled = true\nmodel = %q",
			strings.Join(labels, ", "),
			home.ConfigFile,
			name,
		),
	}, err
}

func list(env *cli.Env) *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "Say which model is installed", Args: cobra.NoArgs, Example: "  gw-model list",
		RunE: inFolder(env, func(_ *cobra.Command, folder model.Folder, _ []string) (catalog.Result, error) {
			installed, err := folder.Installed()
			if problem.Is(err, problem.NotConfigured) {
				return &listed{Folder: folder.Path(), Models: []model.Installed{}}, nil
			}
			return &listed{Folder: folder.Path(), Models: []model.Installed{installed}}, err
		}),
	}
}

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
		RunE: inFolder(env, func(_ *cobra.Command, folder model.Folder, texts []string) (catalog.Result, error) {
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

package main

import (
	"cmp"
	"context"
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
)

func pullCommand(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "pull [FOLDER]",
		Short: "Download the model and ONNX Runtime (115 MB), or copy them from a folder",
		Args:  cobra.MaximumNArgs(1),
		Example: "  gw-model pull\n" +
			"  HF_ENDPOINT=https://mirror.example gw-model pull\n" +
			"  gw-model pull --from ./all-MiniLM-L6-v2\n" +
			"  gw-model pull --classifier protectai/deberta-v3-base-prompt-injection-v2",
	}
	flags := cmd.Flags()
	from := flags.String("from", "", "a `FOLDER` with model.onnx, tokenizer.json and optionally ONNX Runtime's library")
	classifier := flags.String("classifier", "", "get the text classifier with this `NAME`, or test one in a folder")
	cmd.RunE = withModelFolder(
		env,
		func(cmd *cobra.Command, folder model.Folder, args []string) (catalog.Result, error) {
			if onnx.Supported != nil {
				return nil, onnx.Supported
			}
			puller, err := newPuller(folder, cmp.Or(*from, strings.Join(args, "")))
			if err != nil {
				return nil, err
			}
			showProgress, eraseProgress := env.Progress()
			defer eraseProgress()
			puller.Progress = showProgress
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
			defer stop()
			if *classifier != "" {
				return pullClassifier(ctx, puller, *classifier)
			}
			return pullEmbedder(ctx, env, puller)
		},
	)
	return cmd
}

// newPuller returns a Puller that installs into folder, from the folder source or, if that is "", from the network.
func newPuller(folder model.Folder, source string) (puller pull.Puller, err error) {
	puller.Folder = folder
	puller.Try = func(id string) ([][]float32, error) {
		infer, err := onnx.Load(folder, id)
		if err != nil {
			return nil, err
		}
		return infer([]string{"a trial"})
	}
	if source != "" {
		puller.From, err = filepath.Abs(source)
	}
	return puller, err
}

func pullEmbedder(ctx context.Context, env *cli.Env, puller pull.Puller) (catalog.Result, error) {
	installed, err := puller.Pull(ctx)
	if err != nil {
		return nil, err
	}
	// Asking a running host for the memory's status makes it start to embed the pages that it has stored.
	if host, err := env.Client(); err == nil && host.Running() {
		host.Call(ctx, catalog.MemoryStatus.Entry, catalog.MemoryStatusArgs{})
	}
	return &modelList{Folder: puller.Folder.Path(), Models: []model.Installed{installed}}, nil
}

// pullClassifier installs a classifier by its name or folder, tests it, and says how to switch it on.
func pullClassifier(ctx context.Context, puller pull.Puller, name string) (catalog.Result, error) {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		name, err = filepath.Abs(name)
		if err != nil {
			return nil, err
		}
	}
	folder, err := puller.Classifier(ctx, name)
	if err != nil {
		return nil, err
	}
	labels, err := model.Labels(folder)
	if err != nil {
		return nil, err
	}
	infer, err := onnx.LoadClassifier(puller.Folder, folder)
	if err != nil {
		return nil, err
	}
	if _, err := infer([]string{"a trial"}); err != nil {
		return nil, err
	}
	const message = "it runs, with the labels %s. To use it, add to %s:\n[injection]\nenabled = true\nmodel = %q"
	return &catalog.MessageResult{Message: fmt.Sprintf(message, strings.Join(labels, ", "), home.ConfigFile, name)}, nil
}

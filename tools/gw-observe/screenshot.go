package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/client"
	"gateway/libs/problem"
)

func screenshot(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "screenshot [FILE]",
		Short: "Save a picture of the page, and print its path",
		Args:  cobra.MaximumNArgs(1),
		Example: "  gw-observe screenshot page.png --full-page\n  gw-observe screenshot --marks\n" +
			"  gw-observe screenshot --full-page --compare page.png",
	}
	var args catalog.ScreenshotArgs
	flags := cmd.Flags()
	flags.BoolVar(&args.FullPage, "full-page", false, "capture the whole page, not only the viewport")
	mark := flags.Int("mark", 0, "capture one element, by mark")
	flags.StringVar(&args.Selector, "selector", "", "capture one element, by CSS selector")
	flags.BoolVar(&args.Marks, "marks", false, "draw each mark's number, and list the marks")
	args.MaxWidth = flags.Int("max-width", 0, "scale the picture down to this many pixels")
	flags.StringVar(&args.Format, "format", "", "png or jpeg (default by FILE's extension, else png)")
	args.Quality = flags.Int("quality", 70, "JPEG quality, up to 100")
	flags.StringVar(
		&args.Compare,
		"compare",
		"",
		"say where the page differs from the picture in this `FILE`, and fail if it does",
	)
	cli.CompleteFlag(cmd, "format", "png", "jpeg")
	chooseFile := outputFlag(env, cmd)
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		file, err := chooseFile(strings.Join(words, ""))
		if err != nil {
			return err
		}
		args.MarkID = cli.IfSet(flags, "mark", *mark)
		if flags.Changed("compare") {
			return compareScreenshot(cmd.Context(), env, args, file)
		}
		if args.Format == "" {
			args.Format, err = imageFormatOf(file)
			if err != nil {
				return err
			}
		}
		return saveScreenshot(env, env.Call(cmd.Context(), catalog.TakeScreenshot.Entry, args), file)
	}
	return cmd
}

// compareScreenshot compares the page with an earlier picture. It writes no file of the caller's.
func compareScreenshot(ctx context.Context, env *cli.Env, args catalog.ScreenshotArgs, file string) error {
	if args.Compare == "" {
		return cli.Usage("--compare names no file").Try("give the path of an earlier screenshot")
	}
	if file != "" {
		return cli.Usage("a comparison does not write %s", file).
			Try("leave that file out: the reply names the new picture and the difference picture")
	}
	reply := env.Call(ctx, catalog.TakeScreenshot.Entry, args)
	captured, ok := reply.Result.(*catalog.Captured)
	if !ok || captured.Comparison == nil {
		return env.Print(reply)
	}
	captured.Screenshot.Image = nil
	if difference := captured.Comparison.Difference; difference != nil {
		difference.Image = nil
	}
	return env.PrintResult(captured)
}

// imageFormatOf chooses the format by a file's extension. It refuses one that promises another image format.
func imageFormatOf(file string) (string, error) {
	extension := strings.ToLower(filepath.Ext(file))
	switch extension {
	case ".jpg", ".jpeg":
		return "jpeg", nil
	case ".gif", ".webp", ".avif", ".bmp", ".tif", ".tiff", ".svg", ".pdf":
		return "", cli.Usage("a screenshot cannot be written as %s", extension).Try("end the name with .png or .jpg")
	}
	return "png", nil
}

// saveScreenshot writes a reply's image to file, and prints the reply. Without a file, the host's own copy is named.
func saveScreenshot(env *cli.Env, reply client.Reply, file string) error {
	captured, ok := reply.Result.(*catalog.Captured)
	if !ok {
		return env.Print(reply)
	}
	shot := captured.Screenshot
	if file == "" && os.Getenv("GW_REMOTE") != "" {
		// The host's copy is on another machine.
		file = filepath.Base(shot.FilePath)
	}
	if file == "" {
		return env.Print(reply)
	}
	if file == "-" {
		_, _ = env.Stdout.Write(shot.Image) // A failure is reported when the command ends.
		return env.PrintResult(&captured.Status)
	}
	if err := os.WriteFile(file, shot.Image, 0o666); err != nil {
		return problem.New(problem.BadRequest, "cannot save the picture: %v", err).
			Try("it is kept at %s", shot.FilePath)
	}
	shot.FilePath = file
	shot.Image = nil
	return env.PrintResult(captured)
}

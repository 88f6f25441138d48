package main

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"gateway/libs/catalog"
	"gateway/libs/cli"
	"gateway/libs/problem"
)

func screenshot(env *cli.Env) *cobra.Command {
	cmd := &cobra.Command{
		Use: "screenshot [FILE]", Short: "Save a picture of the page, and print its path", Args: cobra.MaximumNArgs(1),
		Example: "  gw-observe screenshot page.png --full-page\n  gw-observe screenshot --marks",
	}
	var args catalog.ScreenshotArgs
	flags := cmd.Flags()
	flags.BoolVar(&args.FullPage, "full-page", false, "the whole page, not only the viewport")
	mark := flags.Int("mark", 0, "one element, by mark")
	flags.StringVar(&args.Selector, "selector", "", "one element, by CSS selector")
	flags.BoolVar(&args.Marks, "marks", false, "draw each mark's number, and list them")
	args.MaxWidth = flags.Int("max-width", 0, "scale it down to this many pixels")
	flags.StringVar(&args.Format, "format", "", "png or jpeg (default by FILE's ending, else png)")
	quality := flags.Int("quality", 70, "of a JPEG, up to 100")
	cli.CompleteFlag(cmd, "format", "png", "jpeg")
	chosen := outputFlag(env, cmd)
	cmd.RunE = func(cmd *cobra.Command, words []string) error {
		file, err := chosen(strings.Join(words, ""))
		if err != nil {
			return err
		}
		ending := strings.ToLower(filepath.Ext(file))
		if args.Format == "" &&
			slices.Contains([]string{".gif", ".webp", ".avif", ".bmp", ".tif", ".tiff", ".svg", ".pdf"}, ending) {
			return cli.Usage("a screenshot cannot be written as %s", ending).Try("end the name with .png or .jpg")
		}
		byEnding := map[string]string{".jpg": "jpeg", ".jpeg": "jpeg"}[ending]
		args.MarkID, args.Quality, args.Format = cli.IfSet(
			flags,
			"mark",
			*mark,
		), quality, cmp.Or(
			args.Format,
			byEnding,
			"png",
		)
		reply := env.Call(cmd.Context(), catalog.TakeScreenshot.Entry, args)
		captured, ok := reply.Result.(*catalog.Captured)
		// The host's copy is on another machine.
		if ok && file == "" && os.Getenv("GW_REMOTE") != "" {
			file = filepath.Base(captured.Screenshot.FilePath)
		}
		if !ok || file == "" {
			return env.Print(reply)
		}
		if file == "-" {
			_, _ = env.Stdout.Write(captured.Screenshot.Image) // A failure is reported as the command ends.
			return env.PrintResult(&captured.Status)
		}
		if err := os.WriteFile(file, captured.Screenshot.Image, 0o666); err != nil {
			return problem.New(problem.BadRequest, "cannot save the picture: %v", err).
				Try("it is kept at %s", captured.Screenshot.FilePath)
		}
		captured.Screenshot.FilePath = file
		captured.Screenshot.Image = nil
		return env.PrintResult(captured)
	}
	return cmd
}

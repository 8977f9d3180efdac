package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

func (s *shell) convertCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert GAME FILE",
		Short: "Write a game in another format",
		Long: `Convert writes a game, exact to the bit, in the format of FILE's extension:
.` + strings.Join(gamefile.Formats(), ", .") + `, and any of them compressed with .gz after that.

` + gameHelp,
		Example: `  hindsight convert table.csv table.nfg
  hindsight convert random:players=7,actions=10,seed=1 big.npy`,
		Args:        arguments("GAME", "FILE"),
		Annotations: map[string]string{writes: ""},
		RunE:        func(cmd *cobra.Command, args []string) error { return s.convert(cmd.Context(), args[0], args[1]) },
	}
	s.gameFlags(cmd)
	return cmd
}

func (s *shell) convert(ctx context.Context, arg, path string) error {
	if extensions := extensionsOf(gamefile.Formats()); !hasExtension(path, extensions) {
		return fault.Input("cannot tell the format of %s: the name must end in %s", path, alternatives(extensions))
	}
	source, err := s.openGame(ctx, arg)
	if err != nil {
		return err
	}
	if err := source.WriteFile(ctx, path); err != nil {
		return err
	}
	if s.json {
		return s.printJSON(summarize(source))
	}
	s.printHeading(source)
	s.printf("Wrote %s.\n", text.Printable(path))
	return nil
}

// Hindsight finds and checks equilibria of games, and runs no-regret learners on them.
//
// Run "hindsight help" for its commands.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/internal/version"
)

const (
	exitFailure = 1
	exitInput   = 2
	exitNotMet  = 3
)

// errNotMet ends a command that has printed the best it could do, which falls
// short of what was asked. Wrap it to add a message.
var errNotMet = errors.New("target not met")

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	s := &shell{out: bufio.NewWriterSize(stdout, 64<<10), stderr: stderr}
	root := s.rootCommand()
	root.SetArgs(args)
	root.SetOut(s.out)
	root.SetErr(stderr)
	err := fault.Survive(func() error { return root.ExecuteContext(ctx) })
	if err != nil && !s.started {
		err = fault.Input("%w", err) // whatever cobra refuses is a matter of usage
	}
	s.profiles.refused = errors.Is(err, fault.ErrInput)
	if closing := s.close(); closing != nil && (err == nil || exitCode(err) == exitNotMet) {
		err = closing
	}
	if err == nil {
		return 0
	}
	if errors.Unwrap(err) != nil || !errors.Is(err, errNotMet) {
		s.warn("%s", message(err))
	}
	return exitCode(err)
}

func (s *shell) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "hindsight",
		Short: "Certified equilibria and no-regret learning in n-player games",
		Long: `Hindsight finds certified correlated equilibria of n-player games, and runs no-regret learners on them.

` + gameHelp + `

Exit codes: 0 done, 1 failure, 2 bad input or usage, 3 target not met (the best answer so far is still given).`,
		Example: `  hindsight solve traffic
  hindsight solve auction.nfg --concept ce --select welfare -o answer.csv
  hindsight learn random:players=4,actions=10 --learner omwu --rounds 1e5`,
		Version:           version.Number,
		SilenceErrors:     true,
		SilenceUsage:      true,
		PersistentPreRunE: s.start,
	}
	s.sharedFlags(root)
	root.AddCommand(
		s.solveCommand(),
		s.learnCommand(),
		s.onlineCommand(),
		s.verifyCommand(),
		s.equilibriaCommand(),
		s.showCommand(),
		s.convertCommand(),
		s.sweepCommand(),
		s.mergeCommand(),
		s.plotCommand(),
		s.figuresCommand(),
		s.benchCommand(),
		s.listCommand(),
		s.versionCommand(),
	)
	for _, cmd := range root.Commands() {
		cmd.Flags().SortFlags = false // a command's own come before those for files
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	return root
}

const gameHelp = `GAME is a file (- for standard input), a named game such as traffic, or a generator such as
random:players=4,actions=10,seed=1. "hindsight list" shows them all.`

func exitCode(err error) int {
	switch {
	case errors.Is(err, errNotMet), stopped(err):
		return exitNotMet
	case errors.Is(err, fault.ErrInput):
		return exitInput
	}
	return exitFailure
}

// stopped reports whether err is Ctrl-C or a time limit.
func stopped(err error) bool {
	return errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// message puts an error on one line that is safe to show on a terminal.
func message(err error) string {
	if errors.Is(err, context.Canceled) {
		return "interrupted"
	}
	return text.Printable(strings.NewReplacer("\n\n", ". ", "\n\t", " ", "\n", " ").Replace(strings.TrimSpace(err.Error())))
}

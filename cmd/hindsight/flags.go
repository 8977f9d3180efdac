package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/learners"
)

// A count is a flag's positive whole number, which may be written 1e6 or 1_000_000.
type count int

func (c *count) String() string { return strconv.Itoa(int(*c)) }
func (c *count) Type() string   { return "count" }

func (c *count) Set(s string) error {
	const most = min(1<<53, math.MaxInt)
	n, err := strconv.ParseFloat(strings.ReplaceAll(s, "_", ""), 64)
	mayBeThousands := strings.Contains(s, ".") && !strings.ContainsAny(s, "eE") && len(s)-strings.Index(s, ".") == len(".000")
	if err != nil || mayBeThousands || n < 1 || n > most || n != math.Trunc(n) {
		return errors.New("want a whole number from 1 to 9e15, such as 1000 or 1e6")
	}
	*c = count(n)
	return nil
}

// countFlag adds a count whose default is what *n holds now.
func countFlag(cmd *cobra.Command, n *int, name, usage string) {
	cmd.Flags().Var((*count)(n), name, usage)
}

// A whole is a flag's number from 0. Unlike pflag's own it is always decimal, since scripts pad numbers with zeros.
type whole[T int | uint64] struct{ n *T }

func (w whole[T]) String() string { return fmt.Sprint(*w.n) }
func (w whole[T]) Type() string   { return "number" }

func (w whole[T]) Set(s string) error {
	n, err := strconv.ParseUint(s, 10, 64)
	if *w.n = T(n); err != nil || *w.n < 0 || uint64(*w.n) != n {
		return errors.New("want a whole number from 0")
	}
	return nil
}

// seedFlag adds --seed, whose default is what *seed holds now.
func seedFlag(cmd *cobra.Command, seed *uint64, of string) {
	cmd.Flags().Var(whole[uint64]{seed}, "seed", "the `seed` of "+of)
}

// dialectFlags adds the flags that settle what a CSV file leaves in doubt.
func dialectFlags(cmd *cobra.Command, dialect *text.Dialect) {
	choiceFlag(cmd, &dialect.Separator, "separator", "what separates a table's cells", "comma", "semicolon", "tab", "space")
	choiceFlag(cmd, &dialect.Decimal, "decimal", "a table's decimal mark", "point", "comma")
	choiceFlag(cmd, &dialect.Header, "header", "whether a table's first row holds names", "yes", "no")
}

// choiceFlag lists and completes the choices; whoever uses the value checks it.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, choices ...string) {
	cmd.Flags().StringVar(value, name, *value, usage+": "+strings.Join(choices, ", "))
	complete(cmd, name, choices...)
}

// learnerFlag adds --learner.
func learnerFlag(cmd *cobra.Command, name *string, usage string) {
	cmd.Flags().StringVar(name, "learner", *name, usage)
	var choices []cobra.Completion
	for _, rule := range learners.All() {
		choices = append(choices, cobra.CompletionWithDesc(rule.Name, rule.Summary))
	}
	complete(cmd, "learner", choices...)
}

// complete gives the shells a flag's values.
func complete(cmd *cobra.Command, flag string, choices ...cobra.Completion) {
	must(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

// must is for mistakes in a command's definition, which any run brings out.
func must(err error) {
	if err != nil {
		panic(err)
	}
}

// arguments wants exactly the named arguments, and names the one that is missing.
func arguments(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < len(names):
			return fmt.Errorf("%s is missing; usage: %s", names[len(args)], cmd.UseLine())
		case len(args) > len(names):
			return fmt.Errorf("unexpected argument %s; usage: %s", text.Quote(args[len(names)]), cmd.UseLine())
		}
		return nil
	}
}

// A gap is a flag's positive, finite number.
type gap float64

func (g *gap) String() string { return number(float64(*g)) }
func (g *gap) Type() string   { return "gap" }

func (g *gap) Set(s string) error {
	x, err := strconv.ParseFloat(s, 64)
	if err != nil || !(x > 0) || math.IsInf(x, 0) {
		return errors.New("want a positive number, such as 1e-6")
	}
	*g = gap(x)
	return nil
}

// gapFlag adds --eps.
func gapFlag(cmd *cobra.Command, eps *float64, usage string) {
	cmd.Flags().Var((*gap)(eps), "eps", usage)
}

// timeoutFlag adds --timeout, which takes a bare number for seconds.
func timeoutFlag(cmd *cobra.Command, timeout *time.Duration) {
	cmd.Flags().Func("timeout", "stop after this `time`, such as 30s or 2h, with the answer so far", func(s string) (err error) {
		if seconds, err := strconv.ParseFloat(s, 64); err == nil {
			s = strconv.FormatFloat(seconds, 'f', -1, 64) + "s"
		}
		if *timeout, err = time.ParseDuration(s); err != nil || *timeout <= 0 {
			return errors.New("want a positive time, such as 30s or 2h")
		}
		return nil
	})
}

// numbersFlag adds a list of numbers with commas between.
func numbersFlag(cmd *cobra.Command, numbers *[]float64, name, usage string) {
	cmd.Flags().Func(name, usage, func(s string) error {
		*numbers = nil
		for field := range strings.SplitSeq(s, ",") {
			x, err := text.Number([]byte(strings.TrimSpace(field)))
			if err != nil {
				return errors.New("want numbers with commas between, such as 1/8 or 0.5,2")
			}
			*numbers = append(*numbers, x)
		}
		return nil
	})
}

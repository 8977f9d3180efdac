// Package gamefile reads and writes games, joint distributions and starting
// profiles: Gambit .nfg, GameTracer .gam, NumPy .npy and .npz, CSV and
// Hindsight's own JSON, each of them plain or compressed with gzip.
// docs/formats.md describes the formats and their limits.
package gamefile

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// Options settle what a file leaves open. Each is the command's option of the
// same name, and the zero value infers what can safely be inferred.
type Options struct {
	// Format is one of [Formats], for input whose name and content do not tell.
	Format string
	// Layout is one of [Layouts]: how an array or table holds the payoffs.
	Layout string
	// Costs says that the numbers are costs, so the payoffs are their negatives.
	Costs bool
	// Average allows a long table to repeat a profile, and takes the mean.
	Average bool
	// Fill, if not nil, is the number for profiles that a long table lacks.
	Fill *float64
	// Dialect is the form of a CSV file.
	Dialect Dialect
}

// A Dialect holds the Separator ("comma", "semicolon", "tab" or "space"), the
// Decimal mark ("point" or "comma") and the Header ("yes" or "no") of a CSV
// file. Those left empty are inferred.
type Dialect = text.Dialect

// Formats lists the formats of games. Each is also the extension of its files.
func Formats() []string { return []string{"nfg", "gam", "npy", "npz", "csv", "json"} }

// Layouts lists the values of [Options.Layout].
func Layouts() []string {
	return []string{"first", "last", "own", "zero-sum", "symmetric", "win-rate", "bimatrix", "long", "stacked", "beside"}
}

// Check refuses values that are not among the choices.
func (o Options) Check() error {
	choice := func(option, value string, choices []string) error {
		if value == "" || slices.Contains(choices, value) {
			return nil
		}
		return fault.Input("%s is one of %s, not %s", option, strings.Join(choices, ", "), text.Quote(value))
	}
	return firstError(choice("--format", o.Format, Formats()), choice("--layout", o.Layout, Layouts()), o.Dialect.Check())
}

func firstError(errs ...error) error {
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return nil
}

// A Source is a game, with where it came from and how it was understood.
type Source struct {
	Game game.Game
	// Path is the file that was read, "-" for standard input, or empty.
	Path string
	// Format is one of [Formats], or "built-in" for a named or generated game.
	Format string
	// Layout says for a person how an array or table was read. It is empty for
	// formats that leave no choice.
	Layout string

	mapping *mapping
}

// Open returns the game that arg stands for: a file, "-" for standard input, a
// named game or a generator's spec. A large .npy file is mapped into memory
// rather than read, so work on the game inside [Source.Use], and then Close it.
func Open(ctx context.Context, arg string, options Options) (*Source, error) {
	if !IsSpec(arg) {
		source, err := ReadFile(ctx, arg, options)
		if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(arg, `./\`) {
			err = fault.Input("%s is no file, named game or generator; hindsight list shows the names", text.Quote(arg))
		}
		return source, err
	}
	if err := options.Check(); err != nil {
		return nil, err
	}
	g, err := game.Generate(ctx, arg)
	if err == nil && options.Costs {
		g, err = game.Negate(g)
	}
	if err != nil {
		return nil, err
	}
	return &Source{Game: g, Format: "built-in"}, nil
}

// IsSpec reports whether [Open] takes arg for a named game or a generator. A
// file of the same name comes first.
func IsSpec(arg string) bool {
	if !game.IsSpec(arg) {
		return false
	}
	info, err := os.Stat(arg)
	return err != nil || info.IsDir()
}

// ReadFile is [Open] for files and standard input only.
func ReadFile(ctx context.Context, path string, options Options) (*Source, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	source, err := withFile(ctx, path, func(in *input) (*Source, error) { return readGame(in, options) })
	if err != nil {
		return nil, err
	}
	source.Path = path
	return source, nil
}

// Read reads a game in any format from r.
func Read(ctx context.Context, r io.Reader, options Options) (*Source, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	in, err := newInput(ctx, r, "")
	if err != nil {
		return nil, err
	}
	return readGame(in, options)
}

func readGame(in *input, options Options) (*Source, error) {
	format, err := in.format(options)
	if err != nil {
		return nil, err
	}
	read := map[string]func(*input, Options) (*draft, error){
		"nfg": readNFG, "gam": readGAM, "npy": readNPY, "npz": readNPZ, "csv": readCSV, "json": readJSON,
	}[format]
	d, err := read(in, options)
	if err != nil {
		return nil, err
	}
	source := &Source{Format: format, Layout: d.layout, mapping: d.mapping}
	err = source.Use(func() (err error) {
		source.Game, err = d.finish(options.Costs)
		return err
	})
	if err != nil {
		return nil, errors.Join(err, source.Close())
	}
	return source, nil
}

// Use runs work, which reads the game. If the game is a mapped file and another
// program writes to that file meanwhile, Use returns an error saying so, in
// place of a crash or of a result that mixes two games. Replacing the file by
// renaming another over it is harmless.
func (s *Source) Use(work func() error) error {
	if s.mapping == nil {
		return work()
	}
	return s.mapping.guard(work)
}

// Close releases a mapped file, after which the game must not be used.
func (s *Source) Close() error {
	if s.mapping == nil {
		return nil
	}
	m := s.mapping
	s.mapping = nil
	return m.close()
}

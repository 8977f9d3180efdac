// Package hindsight finds, learns and checks equilibria of n-player games in normal form.
//
// Make a game with [NewGame], or with the packages game (generators, named and
// structured games) and gamefile (files). Then:
//
//   - [Solve] finds a correlated or coarse correlated equilibrium, with a certificate.
//   - [Learn] lets a no-regret learner play against itself.
//   - [Verify] measures how far any joint distribution is from equilibrium.
//   - [Rewards] says what each action earns against mixed strategies.
//
// Players and actions count from 0. Games are immutable, so any number of
// goroutines may use one at once.
package hindsight

import (
	"context"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/equilibrium"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/joint"
	"github.com/hindsight/hindsight/learners"
)

type (
	// A Game is a finite game in normal form, however it is stored.
	Game = game.Game
	// A Profile is a mixed strategy for each player.
	Profile = game.Profile
	// A Distribution is a probability for every pure profile of a game.
	Distribution = joint.Distribution
	// An Engine says how to use the machine. The zero value is the right default.
	Engine = game.Engine
	// Options say what [Solve] looks for. The zero value asks for any CCE, to a relative gap of 1e-6.
	Options = equilibrium.Options
	// A Result is what [Solve] found, and its certificate.
	Result = equilibrium.Result
	// A Certificate says how far a distribution is from each kind of equilibrium.
	Certificate = joint.Certificate
	// A Run is what came of [Learn].
	Run = dynamics.Result
)

// The kinds of equilibrium, for Options.Concept.
const (
	CCE = equilibrium.CCE // coarse correlated
	CE  = equilibrium.CE  // correlated
)

// The ways to pick among equilibria, for Options.Select.
const (
	Any     = equilibrium.Any     // the first found
	Welfare = equilibrium.Welfare // the greatest sum of payoffs
	Entropy = equilibrium.Entropy // the greatest Shannon entropy
	Gini    = equilibrium.Gini    // the greatest Gini impurity
)

// ErrInput matches, through errors.Is, every error that bad input caused.
var ErrInput = fault.ErrInput

// NewGame makes a game from each player's number of actions and one slice of
// payoffs for each player, in which the last player's action changes fastest.
// The payoffs are borrowed, not copied, and must not change while the game is in use.
func NewGame[F float64 | float32](actions []int, payoffs ...[]F) (*game.Dense, error) {
	return game.NewDense(actions, payoffs, game.Names{})
}

// Solve finds an equilibrium of g. Reaching a limit, or the end of ctx, is no
// error: the result is then the best answer so far, and its Status says so.
func Solve(ctx context.Context, g Game, options Options) (Result, error) {
	return equilibrium.Solve(ctx, g, options)
}

// SolveMany solves each game as [Solve] would, and shares the games out among the cores.
func SolveMany(ctx context.Context, games []Game, options Options) ([]Result, error) {
	return equilibrium.SolveMany(ctx, games, options)
}

// LearnOptions say who plays in [Learn], and for how long.
type LearnOptions struct {
	// Learner names a built-in rule, such as "omwu", or one for each player with commas between.
	Learner string
	// Rule is a learner of your own, in place of a name.
	Rule learners.Rule
	// Rounds is the number of rounds to play.
	Rounds int
	// Eta is one step, or one for each player, in the payoffs' own units. Nil means the rule's default.
	Eta []float64
	// Start is the first profile. Nil means uniform.
	Start Profile
	// Seed seeds the rules that draw at random.
	Seed uint64
	// Keep records the joint distribution of play in Run.Joint.
	Keep   bool
	Engine Engine
}

// Learn lets every player of g follow a learner. If ctx ends first, it returns
// the run so far along with ctx's error. Package dynamics has traces, batches
// and a loop to drive round by round.
func Learn(ctx context.Context, g Game, options LearnOptions) (Run, error) {
	config := dynamics.Config{Rule: options.Rule, Rounds: options.Rounds, Engine: options.Engine, Keep: options.Keep}
	if options.Learner != "" {
		if options.Rule.New != nil {
			return Run{}, fault.Input("both a learner's name and a rule are given; leave out one")
		}
		var err error
		if config.Rule, err = learners.Parse(options.Learner); err != nil {
			return Run{}, err
		}
	}
	runs, err := dynamics.Play(ctx, config, dynamics.Options{},
		dynamics.Run{Game: g, Eta: options.Eta, Start: options.Start, Seed: options.Seed})
	if len(runs) == 0 {
		return Run{}, err
	}
	return runs[0], err
}

// Rewards returns every player's expected payoff for each of their actions
// when the others play x. In a tight loop keep a [game.Oracle] instead.
func Rewards(g Game, x Profile) ([][]float64, error) {
	if g == nil {
		return nil, fault.Input("no game given")
	}
	return game.Rewards(g, x, Engine{})
}

// Verify measures the CCE, CE and Nash gaps of d, with each player's best
// deviation, from the game and the distribution alone.
func Verify(ctx context.Context, g Game, d Distribution) (*Certificate, error) {
	if g == nil || d == nil {
		return nil, fault.Input("verifying needs a game and a distribution")
	}
	return joint.Verify(ctx, g, d, Engine{})
}

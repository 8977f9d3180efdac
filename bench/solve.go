package bench

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/hindsight/hindsight/equilibrium"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
)

// A solveFamily is a generator, and the gap to which its games are solved.
type solveFamily struct {
	name string
	// correlation, for covariant games, is a share of the most negative that there can be.
	correlation float64
	eps         float64
	shapes      []string
}

func solveCases(o Options) (tasks []task) {
	for _, family := range []solveFamily{
		{"random", 0, 1e-6, []string{even(5, 10), even(6, 10), even(2, 1000), even(3, 100), even(16, 2), lopsided}},
		{"covariant", 0.9, 1e-6, []string{even(5, 10), even(2, 1000), even(3, 100), even(10, 3), lopsided}},
		{"identical", 0, 1e-6, []string{even(5, 10), even(2, 1000)}},
		{"zero-sum", 0, 1e-4, []string{even(2, 500), even(2, 1000), "actions=4000x100"}},
		{"zero-sum-polymatrix", 0, 1e-4, []string{even(5, 10), even(3, 100), even(10, 3), even(16, 2), lopsided}},
	} {
		tasks = append(tasks, eachShape(family.name+", ", o.shapes(family.shapes...), family.measure)...)
	}
	return tasks
}

func (f solveFamily) generator(shape string) string {
	generator := f.name + ":" + shape
	if spec, err := game.ParseSpec(generator); err == nil && f.correlation != 0 {
		generator += fmt.Sprintf(",correlation=%g", -f.correlation/float64(max(len(spec.Actions())-1, 1)))
	}
	return generator
}

func (f solveFamily) measure(ctx context.Context, s *session, shape string) (row Row, err error) {
	generated, err := s.generate(ctx, f.generator(shape), 0)
	if err != nil {
		return row, err
	}
	// Players who share payoffs get a copy each, as in a user's array.
	g, err := rebuild(generated.(*game.Dense), slices.Clone)
	if err != nil {
		return row, err
	}
	var result equilibrium.Result
	row.Seconds, err = s.secondsOf(ctx, func() error {
		fresh, err := rebuild(g.(*game.Dense), nil)
		if err == nil {
			result, err = equilibrium.Solve(ctx, fresh, equilibrium.Options{Eps: f.eps, Engine: s.engine})
		}
		return err
	})
	if err != nil {
		return row, err
	}
	if !result.Met() {
		return row, fmt.Errorf("the search ended early: %s", result.Status)
	}
	row.Note = result.Method
	calls, err := s.peerCalls(ctx, g, f.generator(shape), f.eps)
	if err != nil || calls == 0 {
		return row, err
	}
	peer, err := s.peerRound(ctx, shape)
	peer.Name = fmt.Sprintf("%d rounds of %s", calls, peer.Name)
	row.Rival = peer.times(calls).against(row.Seconds, from(largeGame, g, 2))
	return row, err
}

// peerCalls is the number of oracle calls that prm+ needs, or 0 if the peers are left out.
func (s *session) peerCalls(ctx context.Context, g game.Game, name string, eps float64) (int, error) {
	if s.Python == "" {
		return 0, nil
	}
	folder, err := s.peers.unpack()
	if err != nil {
		return 0, err
	}
	path := filepath.Join(folder, fmt.Sprintf("%x.npy", name))
	defer os.Remove(path)
	if err := gamefile.WriteFile(ctx, path, g); err != nil {
		return 0, err
	}
	records, err := s.askPeers(ctx, "prm", "--game", path, "--eps", fmt.Sprint(eps))
	if err != nil {
		return 0, err
	}
	var counted struct{ Calls int }
	err = json.Unmarshal(records[0].raw, &counted)
	return counted.Calls, err
}

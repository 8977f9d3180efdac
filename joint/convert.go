package joint

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/kernel"
)

// ToTable gives every pure profile's probability, if that fits in memory. A table is returned as it is.
func ToTable(ctx context.Context, d Distribution) (*Table, error) {
	if err := d.Check(d.Actions()); err != nil {
		return nil, err
	}
	return tabulate(ctx, kernel.Best(), d)
}

func tabulate(ctx context.Context, set *kernel.Set, d Distribution) (*Table, error) {
	if t, ok := d.(*Table); ok {
		return t, nil
	}
	actions := d.Actions()
	profiles := game.CountProfiles(actions)
	if err := memory.Check("a table with a probability for every profile", 8*profiles); err != nil {
		return nil, err
	}
	t := &Table{Shape: actions, Probabilities: kernel.Aligned[float64](int(profiles))}
	if s, ok := d.(*Sparse); ok {
		for p, profile := range s.cells() {
			t.Probabilities[game.Index(actions, profile)] += p
		}
		return t, nil
	}
	f := newFolder(set, actions, t.Probabilities)
	for weight, x := range d.products() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		for _, strategy := range x {
			weight /= sum(strategy)
		}
		row := f.next(weight)
		for _, strategy := range x {
			row = row[copy(row, strategy):]
		}
	}
	f.flush()
	return t, nil
}

// ToSparse lists each pure profile of positive probability once, in C order, if they fit in memory.
func ToSparse(ctx context.Context, d Distribution) (*Sparse, error) {
	if err := d.Check(d.Actions()); err != nil {
		return nil, err
	}
	compact, err := cellwise(ctx, d)
	if err != nil {
		return nil, err
	}
	t, ok := compact.(*Table)
	if !ok {
		return compact.(*Sparse), nil
	}
	count := countAbove(t.Probabilities, 0)
	if err := checkList(float64(count), len(t.Shape)); err != nil {
		return nil, err
	}
	indices, probabilities := make([]int, 0, count), make([]float64, 0, count)
	for index, p := range t.Probabilities {
		if p > 0 {
			indices, probabilities = append(indices, index), append(probabilities, p)
		}
	}
	return FromIndices(t.Shape, indices, probabilities), nil
}

// Cells yields what [ToSparse] lists, in the memory of a table at most. Each
// profile is valid until the next.
func Cells(ctx context.Context, d Distribution) (iter.Seq2[float64, []int], error) {
	if err := d.Check(d.Actions()); err != nil {
		return nil, err
	}
	compact, err := cellwise(ctx, d)
	if err != nil {
		return nil, err
	}
	if t, ok := compact.(*Table); ok {
		return t.cells(), nil
	}
	return compact.(*Sparse).cells(), nil
}

// ToMixture writes any distribution as a mixture, if that fits in memory. A mixture is returned as it is.
func ToMixture(ctx context.Context, d Distribution) (*Mixture, error) {
	actions := d.Actions()
	if err := d.Check(actions); err != nil {
		return nil, err
	}
	if m, ok := d.(*Mixture); ok {
		return m, nil
	}
	count := 0
	for range d.products() {
		count++
	}
	if err := memory.Check(fmt.Sprintf("a mixture of %d profiles", count), float64(count)*profileBytes(actions)); err != nil {
		return nil, err
	}
	m := &Mixture{}
	for weight, x := range d.products() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		m.Weights, m.Profiles = append(m.Weights, weight), append(m.Profiles, game.SplitProfile(slices.Concat(x...), actions))
	}
	return m, nil
}

// Normalized is d with probabilities that add up to 1. It copies only those that miss by more than rounding.
func Normalized(d Distribution) Distribution {
	exact := func(probabilities []float64) []float64 {
		if math.Abs(sum(probabilities)-1) <= 0x1p-52*float64(len(probabilities)) {
			return probabilities
		}
		return normalize(slices.Clone(probabilities))
	}
	switch d := d.(type) {
	case *Table:
		return &Table{Shape: d.Shape, Probabilities: exact(d.Probabilities)}
	case *Sparse:
		return &Sparse{Shape: d.Shape, Profiles: d.Profiles, Probabilities: exact(d.Probabilities)}
	case *Mixture:
		m := &Mixture{Weights: exact(d.Weights), Profiles: make([]game.Profile, len(d.Profiles))}
		for k, x := range d.Profiles {
			m.Profiles[k] = make(game.Profile, len(x))
			for player, strategy := range x {
				m.Profiles[k][player] = exact(strategy)
			}
		}
		return m
	}
	return d
}

// cellwise returns a table, or a sparse distribution without repeats if that is much smaller.
func cellwise(ctx context.Context, d Distribution) (Distribution, error) {
	actions := d.Actions()
	cells := 0.0
	switch d := d.(type) {
	case *Table:
		return d, nil
	case *Sparse:
		return merge(ctx, actions, d.cells())
	case *Mixture:
		for _, x := range d.products() {
			cells += reach(x, 0)
		}
	}
	if listBytes(cells, len(actions)) > 8*game.CountProfiles(actions) {
		return tabulate(ctx, kernel.Best(), d)
	}
	if err := checkList(2*cells, len(actions)); err != nil {
		return nil, err
	}
	return merge(ctx, actions, func(yield func(float64, []int) bool) {
		for weight, x := range d.products() {
			if !eachCell(weight, x, yield) {
				return
			}
		}
	})
}

// eachCell yields the pure profiles that x reaches, and reports whether it got to the end.
func eachCell(weight float64, x game.Profile, yield func(float64, []int) bool) bool {
	for _, strategy := range x {
		weight /= sum(strategy)
	}
	profile := make([]int, len(x))
	var walk func(player int, p float64) bool
	walk = func(player int, p float64) bool {
		if player == len(x) {
			return yield(p, profile)
		}
		for a, q := range x[player] {
			if profile[player] = a; p*q > 0 && !walk(player+1, p*q) {
				return false
			}
		}
		return true
	}
	return walk(0, weight)
}

// merge adds up the probabilities of equal profiles, and sorts them.
func merge(ctx context.Context, actions []int, cells func(yield func(float64, []int) bool)) (*Sparse, error) {
	var merged []cell
	var key []byte
	places := map[string]int{}
	for p, profile := range cells {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		key = key[:0]
		for _, a := range profile {
			key = binary.AppendUvarint(key, uint64(a))
		}
		if place, seen := places[string(key)]; seen {
			merged[place].probability += p
		} else {
			places[string(key)] = len(merged)
			merged = append(merged, cell{slices.Clone(profile), p})
		}
	}
	slices.SortFunc(merged, func(a, b cell) int { return slices.Compare(a.profile, b.profile) })
	return list(actions, merged), nil
}

type cell struct {
	profile     []int
	probability float64
}

func list(actions []int, cells []cell) *Sparse {
	s := &Sparse{Shape: actions, Profiles: make([][]int, len(cells)), Probabilities: make([]float64, len(cells))}
	for i, c := range cells {
		s.Profiles[i], s.Probabilities[i] = c.profile, c.probability
	}
	return s
}

// sliceBytes is the size of a slice's header.
const sliceBytes = 24

func listBytes(profiles float64, players int) float64 {
	return profiles * float64(8*players+sliceBytes+8)
}

func checkList(profiles float64, players int) error {
	return memory.Check("a list of the profiles that are played", listBytes(profiles, players))
}

// profileBytes is the size of one profile of a mixture.
func profileBytes(actions []int) float64 {
	return float64(8*sum(actions) + sliceBytes*(len(actions)+1) + 8)
}

func countAbove(values []float64, floor float64) (count int) {
	for _, value := range values {
		if value > floor {
			count++
		}
	}
	return count
}

// reach is the number of pure profiles that x plays with actions likelier than floor.
func reach(x game.Profile, floor float64) float64 {
	cells := 1.0
	for _, strategy := range x {
		cells *= float64(countAbove(strategy, floor))
	}
	return cells
}

package joint

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/fault"
)

// Entropy is the distribution's entropy in nats. A mixture of several
// profiles is written out first, which must fit in memory.
func Entropy(ctx context.Context, d Distribution) (float64, error) {
	if err := d.Check(d.Actions()); err != nil {
		return 0, err
	}
	if m, ok := d.(*Mixture); ok && len(m.Profiles) == 1 {
		total := 0.0
		for _, strategy := range m.Profiles[0] {
			total += entropy(strategy)
		}
		return total, nil
	}
	compact, err := cellwise(ctx, d)
	if err != nil {
		return 0, err
	}
	probabilities := probabilitiesOf(compact)
	return entropy(probabilities), nil
}

func entropy(probabilities []float64) (nats float64) {
	total := sum(probabilities)
	for _, p := range probabilities {
		if p > 0 {
			nats -= p / total * math.Log(p/total)
		}
	}
	return nats
}

// probabilitiesOf is the probability of each profile that d lists, pure or mixed.
func probabilitiesOf(d Distribution) []float64 {
	switch d := d.(type) {
	case *Table:
		return d.Probabilities
	case *Sparse:
		return d.Probabilities
	}
	return d.(*Mixture).Weights
}

// Likeliest lists at most count pure profiles, the likeliest first. It refuses
// a mixture that is too spread out to search, if its table would exceed [TableBytes].
func Likeliest(ctx context.Context, d Distribution, count int) (*Sparse, error) {
	if err := d.Check(d.Actions()); err != nil {
		return nil, err
	}
	if m, ok := d.(*Mixture); ok {
		cells := game.CountProfiles(d.Actions())
		if cells > cacheful {
			if likeliest, found := search(m, count); found {
				return likeliest, nil
			}
		}
		if 8*cells > TableBytes {
			return nil, fault.Input("the distribution is spread over too many profiles to find the likeliest")
		}
	}
	compact, err := cellwise(ctx, d)
	if err != nil {
		return nil, err
	}
	probabilities := probabilitiesOf(compact)
	places := largest(probabilities, count)
	top, total := make([]float64, len(places)), sum(probabilities)
	for i, place := range places {
		top[i] = probabilities[place] / total
	}
	s, ok := compact.(*Sparse)
	if !ok {
		return FromIndices(d.Actions(), places, top), nil
	}
	profiles := make([][]int, len(places))
	for i, place := range places {
		profiles[i] = s.Profiles[place]
	}
	return &Sparse{Shape: s.Shape, Profiles: profiles, Probabilities: top}, nil
}

// largest returns the places of the count largest positive values, largest first.
func largest(values []float64, count int) (places []int) {
	if count <= 0 {
		return nil
	}
	floor := 0.0
	prune := func() {
		slices.SortFunc(places, func(a, b int) int { return cmp.Or(cmp.Compare(values[b], values[a]), a-b) })
		if len(places) >= count {
			places, floor = places[:count], values[places[count-1]]
		}
	}
	for place, value := range values {
		if value > floor {
			if places = append(places, place); len(places)/2 >= count {
				prune()
			}
		}
	}
	prune()
	return places
}

package game

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// A packing is a polymatrix game's working payoffs as the data of a [kernel.Pile], arranged so that a round reads few bytes.
type packing struct {
	// mirror is 0, or the factor that turns each edge into the transpose of the
	// opposite one. Then a player's matrix has only the edges to later players.
	mirror float64
	// dropped is how many of each edge's columns go into the constant one: without a mirror, the first.
	// Probabilities add up to 1, so the others need only their differences from it.
	dropped int
	bands   []band
	// One of these holds the values.
	wide   []float64
	narrow []float32
}

// A band is some consecutive actions of one player: a matrix of the pile.
type band struct{ player, firstRow, rows, columns int }

// sortedRun is how many bands are sorted together: few enough that their rewards stay in the cache.
const sortedRun = 512

// mirrorFrom is the fewest actions at which reading half the payoffs repays passing rewards between players.
const mirrorFrom = 5

// pack narrows the payoffs if that loses nothing, or if rough allows it.
func (p *Polymatrix) pack(rough bool) *packing {
	packed := &packing{}
	if slices.Min(p.actions) >= mirrorFrom && len(p.working)/mirrorFrom+totalActions(p.actions)*2 < math.MaxInt32 {
		for _, factor := range []float64{-1, 1} {
			if packed.mirror == 0 && p.mirrored(factor) {
				packed.mirror = factor
			}
		}
	}
	if packed.mirror == 0 {
		packed.dropped = 1
	}
	packed.arrange(p)
	if rough || packed.fitsFloat32(p) {
		packed.narrow = packedValues[float32](p, packed)
	} else {
		packed.wide = packedValues[float64](p, packed)
	}
	return packed
}

func (p *Polymatrix) mirrored(factor float64) bool {
	for player := range p.actions {
		for _, l := range p.linksOf(player) {
			back := p.link(l.other, player)
			if back.other != player {
				return false
			}
			if l.other < player {
				continue
			}
			block, opposite := p.block(p.working, player, l), p.block(p.working, l.other, back)
			for a := range block.Rows {
				for b, u := range row(block, a) {
					if opposite.Data[b*opposite.Stride+a] != factor*u {
						return false
					}
				}
			}
		}
	}
	return true
}

// kept is the links whose edges are in a player's packed matrix.
func (k *packing) kept(p *Polymatrix, player int) []link {
	links := p.linksOf(player)
	for k.mirror != 0 && len(links) > 0 && links[0].other < player {
		links = links[1:]
	}
	return links
}

// arrange puts bands of one shape side by side, so that the processor foresees where their loops end.
func (k *packing) arrange(p *Polymatrix) {
	for player, m := range p.actions {
		columns := 1
		for _, l := range k.kept(p, player) {
			columns += p.actions[l.other] - k.dropped
		}
		for first := 0; first < m; first += kernel.PileRows {
			k.bands = append(k.bands, band{player, first, min(m-first, kernel.PileRows), columns})
		}
	}
	for run := range slices.Chunk(k.bands, sortedRun) {
		slices.SortStableFunc(run, func(a, b band) int { return cmp.Or(a.rows-b.rows, a.columns-b.columns) })
	}
}

// matrices yields the values of every band, in order. They last until the next.
func (k *packing) matrices(p *Polymatrix) iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		var values []float64
		for _, b := range k.bands {
			values = slices.Grow(values[:0], b.rows*b.columns)[:b.rows*b.columns]
			links, whole := k.kept(p, b.player), p.columns(b.player)
			for a := range b.rows {
				payoffs, constant, next := p.working[p.start[b.player]+(b.firstRow+a)*whole:], 0.0, b.rows+a
				for _, l := range links {
					edge, base := payoffs[l.column:][:p.actions[l.other]], 0.0
					if k.dropped > 0 {
						base = edge[0]
					}
					for _, u := range edge[k.dropped:] {
						values[next], next = u-base, next+b.rows
					}
					constant += base
				}
				values[a] = constant
			}
			if !yield(values) {
				return
			}
		}
	}
}

func (k *packing) fitsFloat32(p *Polymatrix) bool {
	for values := range k.matrices(p) {
		if slices.ContainsFunc(values, func(u float64) bool { return float64(float32(u)) != u }) {
			return false
		}
	}
	return true
}

func packedValues[F kernel.Float](p *Polymatrix, packed *packing) []F {
	size := kernel.PileSlack
	for _, b := range packed.bands {
		size += b.rows * b.columns
	}
	data := kernel.Aligned[F](size)[:0]
	for values := range packed.matrices(p) {
		for _, u := range values {
			data = append(data, F(u))
		}
	}
	return data[:size]
}

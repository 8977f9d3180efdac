package game

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// A packing is a polymatrix game's working payoffs, arranged so that a round reads few bytes.
type packing struct {
	// mirror is 0, or the factor that turns each edge into the transpose of the
	// opposite one. Then a player's matrix has only the edges to later players.
	mirror float64
	// dropped is how many of each edge's columns are left out: without a mirror, the first.
	// Probabilities add up to 1, so the others need only their differences from it.
	dropped  int
	matrices []packedMatrix
	// The matrices are a [kernel.Pile], in float32 if single is set.
	single bool
	wide   [kernel.Streams][]float64
	narrow [kernel.Streams][]float32
}

type packedMatrix struct{ player, rows, columns int }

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
	if packed.single = rough || packed.fitsFloat32(p); packed.single {
		packed.narrow = deal[float32](p, packed)
	} else {
		packed.wide = deal[float64](p, packed)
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

// width is the number of columns that are kept of an edge.
func (k *packing) width(p *Polymatrix, l link) int { return p.actions[l.other] - k.dropped }

// sortedRun is how many players are sorted together: few enough that their rewards stay in the cache.
const sortedRun = 512

// arrange puts matrices of one shape side by side, so that the processor foresees where their loops end.
func (k *packing) arrange(p *Polymatrix) {
	for player := range p.actions {
		columns := 0
		for _, l := range k.kept(p, player) {
			columns += k.width(p, l)
		}
		k.matrices = append(k.matrices, packedMatrix{player, p.actions[player], columns})
	}
	for run := range slices.Chunk(k.matrices, sortedRun) {
		slices.SortStableFunc(run, func(a, b packedMatrix) int { return cmp.Or(a.rows-b.rows, a.columns-b.columns) })
	}
}

// rows yields the action and the values of every packed row, in order. The values last until the next.
func (k *packing) rows(p *Polymatrix) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		var values []float64
		for _, matrix := range k.matrices {
			links, whole := k.kept(p, matrix.player), p.columns(matrix.player)
			for a := range matrix.rows {
				values = values[:0]
				for _, l := range links {
					payoffs, base := p.working[p.start[matrix.player]+a*whole+l.column:][:p.actions[l.other]], 0.0
					if k.dropped > 0 {
						base = payoffs[0]
					}
					for _, u := range payoffs[k.dropped:] {
						values = append(values, u-base)
					}
				}
				if !yield(a, values) {
					return
				}
			}
		}
	}
}

func (k *packing) fitsFloat32(p *Polymatrix) bool {
	for _, values := range k.rows(p) {
		if slices.ContainsFunc(values, func(u float64) bool { return float64(float32(u)) != u }) {
			return false
		}
	}
	return true
}

// deal copies the packed rows into the streams of a pile.
func deal[F kernel.Float](p *Polymatrix, packed *packing) (streams [kernel.Streams][]F) {
	var pile kernel.Pile
	for _, matrix := range packed.matrices {
		pile.Add(0, matrix.rows, matrix.columns)
	}
	for stream := range streams {
		streams[stream] = kernel.Aligned[F](pile.Len(stream))
	}
	rest := streams
	for a, values := range packed.rows(p) {
		dst := rest[a%kernel.Streams]
		for c, u := range values {
			dst[c] = F(u)
		}
		rest[a%kernel.Streams] = dst[len(values):]
	}
	return streams
}

// againstFirst is the rewards when everybody plays their first action.
func (p *Polymatrix) againstFirst(layout *kernel.Layout) []float64 {
	v := layout.New()
	for player := range p.actions {
		rewards := layout.Segment(v, player)
		for _, l := range p.linksOf(player) {
			block := p.block(p.working, player, l)
			for a := range rewards {
				rewards[a] += row(block, a)[0]
			}
		}
	}
	return v
}

package game

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/internal/memory"
	"github.com/hindsight/hindsight/kernel"
)

// A packing is a polymatrix game's working payoffs, arranged so that a round reads few bytes.
type packing struct {
	// mirror is 0, or the factor that turns each edge into the transpose of the
	// opposite one. Then a player's matrix has only the edges to later players.
	mirror float64
	// The matrices are in one of these.
	wide   []float64
	narrow []float32
}

// mirrorFrom is the fewest actions at which reading half the payoffs repays passing rewards between players.
const mirrorFrom = 5

// pack narrows the payoffs if that loses nothing, or if rough allows it.
func (p *Polymatrix) pack(rough bool) *packing {
	packed, size := &packing{}, len(p.working)
	if slices.Min(p.actions) >= mirrorFrom && size/mirrorFrom+totalActions(p.actions)*2 < math.MaxInt32 {
		for _, factor := range []float64{-1, 1} {
			if packed.mirror == 0 && p.mirrored(factor) {
				packed.mirror, size = factor, size/2
			}
		}
	}
	lossy := func(u float64) bool { return float64(float32(u)) != u }
	switch {
	case rough || !slices.ContainsFunc(p.working, lossy) && memory.Fits(4*float64(size)):
		packed.narrow = copyPacked[float32](p, packed, size)
	case packed.mirror != 0:
		packed.wide = copyPacked[float64](p, packed, size)
	default:
		packed.wide = p.working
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

func copyPacked[F kernel.Float](p *Polymatrix, packed *packing, size int) []F {
	values := kernel.Aligned[F](size)
	rest := values
	for player := range p.actions {
		links := packed.kept(p, player)
		if len(links) == 0 {
			continue
		}
		block := p.block(p.working, player, links[0])
		block.Cols = block.Stride - links[0].column
		for a := range block.Rows {
			for c, u := range row(block, a) {
				rest[c] = F(u)
			}
			rest = rest[block.Cols:]
		}
	}
	return values
}

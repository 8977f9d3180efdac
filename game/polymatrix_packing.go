package game

import (
	"math"
	"slices"

	"github.com/hindsight/hindsight/kernel"
)

// A packing is a polymatrix game's working payoffs, arranged so that a round reads few bytes.
type packing struct {
	// mirror is 0, or the factor that turns each edge into the transpose of the
	// opposite one. Then a player's matrix has only the edges to later players.
	mirror float64
	// The matrices are a [kernel.Pile], in float32 if single is set.
	single bool
	wide   [kernel.Streams][]float64
	narrow [kernel.Streams][]float32
}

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
	lossy := func(u float64) bool { return float64(float32(u)) != u }
	if packed.single = rough || !slices.ContainsFunc(p.working, lossy); packed.single {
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

// deal copies the kept edges into the streams of a pile.
func deal[F kernel.Float](p *Polymatrix, packed *packing) (streams [kernel.Streams][]F) {
	matrix := func(player int) kernel.Matrix[float64] {
		links := packed.kept(p, player)
		if len(links) == 0 {
			return kernel.Matrix[float64]{}
		}
		block := p.block(p.working, player, links[0])
		block.Cols = block.Stride - links[0].column
		return block
	}
	var pile kernel.Pile
	for player, m := range p.actions {
		pile.Add(0, m, matrix(player).Cols)
	}
	for stream := range streams {
		streams[stream] = kernel.Aligned[F](pile.Len(stream))
	}
	rest := streams
	for player := range p.actions {
		block := matrix(player)
		for a := range block.Rows {
			dst := rest[a%kernel.Streams]
			for c, u := range row(block, a) {
				dst[c] = F(u)
			}
			rest[a%kernel.Streams] = dst[block.Cols:]
		}
	}
	return streams
}

package kernel

import "math"

// PileRows is the most rows that a matrix of a [Pile] may have. Their sums fit the registers.
const PileRows = 16

// PileSlack is how many finite values must follow a pile's data, for the last whole vector to be read.
const PileSlack = 7

// A Pile is the shapes of many small matrices, which lie one after another and
// column by column. Each begins with a constant column, which is not counted.
type Pile struct {
	set *Set
	// plan has for each matrix the place of its rows, their number, the number of columns, and the place of each one's weight.
	plan                              []int32
	rowsEnd, weightsEnd, cols, values int
}

// NewPile returns an empty pile.
func (s *Set) NewPile() *Pile { return &Pile{set: s} }

// Add puts a matrix at the end, with a column for each place of a weight. Its rows are numbered from firstRow.
func (p *Pile) Add(firstRow, rows int, places []int32) {
	need(firstRow >= 0 && rows > 0 && rows <= PileRows && max(firstRow, len(places)) <= math.MaxInt32)
	for _, place := range places {
		need(place >= 0)
		p.weightsEnd = max(p.weightsEnd, int(place)+1)
	}
	p.plan = append(append(p.plan, int32(firstRow), int32(rows), int32(len(places))), places...)
	p.rowsEnd, p.cols, p.values = max(p.rowsEnd, firstRow+p.set.Pad(rows)), p.cols+len(places), p.values+rows*(1+len(places))
}

// Cols is the number of columns in all the matrices together.
func (p *Pile) Cols() int { return p.cols }

// Len is the number of values in all the matrices together.
func (p *Pile) Len() int { return p.values }

// FoldPile sets each matrix's rows of f.Sums to its constant column plus its
// other columns times their f.ColWeights. Unless f.Dots is nil, it gets each
// column's dot product with f.RowWeights, in order.
//
// A matrix's rows are padded to whole vectors. The padding of f.RowWeights must be 0; that of f.Sums gets finite values.
func FoldPile[T Float](p *Pile, data []T, f *Fold[float64]) {
	switch data := any(data).(type) {
	case []float64:
		p.set.pileFloat64.run(p, data, f)
	case []float32:
		p.set.pileFloat32.run(p, data, f)
	}
}

// piles are the two ways to pass over a pile stored as T.
type piles[T Float] struct {
	sum, both func(sums, colWeights, dots, rowWeights []float64, data []T, plan []int32)
}

func (k *piles[T]) run(p *Pile, data []T, f *Fold[float64]) {
	if p.values == 0 {
		return
	}
	need(p.rowsEnd <= len(f.Sums) && p.weightsEnd <= len(f.ColWeights) && p.values+PileSlack <= len(data))
	routine := k.sum
	if f.Dots != nil {
		need(p.cols <= len(f.Dots) && p.rowsEnd <= len(f.RowWeights))
		routine = k.both
	}
	routine(f.Sums, f.ColWeights, f.Dots, f.RowWeights, data, p.plan)
}

package joint

import (
	"context"
	"iter"
)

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

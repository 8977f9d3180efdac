package exact

import "github.com/hindsight/hindsight/kernel"

// An axisMap is a small matrix that acts along one axis of a tensor: it takes
// a tensor shaped (any, in, inner) to one shaped (any, out, inner).
type axisMap struct {
	out, in, inner int
	// matrix is out by in. Where the slabs are too small to repay a call each,
	// spread holds the transpose of its Kronecker product with the identity,
	// which does them all in one product.
	matrix, spread []float64
}

const smallSlab = 32

// reset makes the map zero.
func (a *axisMap) reset(out, in, inner int) {
	a.out, a.in, a.inner = out, in, inner
	a.matrix, a.spread = resize(a.matrix, out*in), a.spread[:0]
	clear(a.matrix)
}

// apply sets dst to the map of src, or adds that to dst.
func (a *axisMap) apply(k *kernel.Set, dst, src []float64, how kernel.Product) {
	from, to := a.in*a.inner, a.out*a.inner
	slabs := len(src) / from
	switch {
	case to == 1 && how == kernel.Plain && from > 4:
		for slab := range slabs {
			dst[slab] = k.Dot(a.matrix, src[slab*from:][:from])
		}
	case a.inner == 1 || max(from, to) <= smallSlab && slabs > 1:
		if len(a.spread) == 0 {
			a.makeSpread()
		}
		k.MatMul(kernel.NewMatrix(dst, slabs, to), kernel.NewMatrix(src, slabs, from), kernel.NewMatrix(a.spread, from, to), how)
	case a.out == 1 && how == kernel.Plain:
		for slab := range slabs {
			k.Combine(dst[slab*to:][:to], a.matrix, src[slab*from:], a.inner)
		}
	default:
		matrix := kernel.NewMatrix(a.matrix, a.out, a.in)
		for slab := range slabs {
			k.MatMul(kernel.NewMatrix(dst[slab*to:], a.out, a.inner), matrix, kernel.NewMatrix(src[slab*from:], a.in, a.inner), how)
		}
	}
}

func (a *axisMap) makeSpread() {
	to := a.out * a.inner
	a.spread = resize(a.spread, a.in*a.inner*to)
	clear(a.spread)
	for i := range a.out {
		for j := range a.in {
			for lane := range a.inner {
				a.spread[(j*a.inner+lane)*to+i*a.inner+lane] = a.matrix[i*a.in+j]
			}
		}
	}
}

package gamefile

import "slices"

// An order lists the axes of a C-order array as a file runs through them, from
// the one that changes slowest to the one that changes fastest.
type order []int

// ascending returns the axes from first up to, but without, end.
func ascending(first, end int) order {
	axes := make(order, 0, end-first)
	for axis := first; axis < end; axis++ {
		axes = append(axes, axis)
	}
	return axes
}

func (o order) reversed() order {
	o = slices.Clone(o)
	slices.Reverse(o)
	return o
}

// strides returns each axis's stride when an array is laid out in this order.
func (o order) strides(shape []int) []int {
	strides, stride := make([]int, len(shape)), 1
	for _, axis := range slices.Backward(o) {
		strides[axis] = stride
		stride *= shape[axis]
	}
	return strides
}

// A walk visits the elements of an array in some order, like an odometer. So
// that short axes cost no more than long ones, the offsets of the fastest
// wheels, and of the first steps of the next, are worked out once as a pattern.
type walk struct {
	wheels  []wheel // the fastest first, without those that are all in the pattern
	pattern []int
	perStep int // how much of the pattern one step of the first wheel covers
	offset  int // where the wheels point

	base    int
	pending []int // the rest of the pattern that was last laid at base
}

type wheel struct{ size, stride, at int }

// walk visits in order o an array that is laid out in the order stored.
func (o order) walk(shape []int, stored order) *walk {
	wheels, strides := []wheel{{size: 1, stride: 1}}, stored.strides(shape)
	for _, axis := range slices.Backward(o) {
		if last := &wheels[len(wheels)-1]; strides[axis] == last.size*last.stride {
			last.size *= shape[axis]
		} else if shape[axis] > 1 {
			wheels = append(wheels, wheel{size: shape[axis], stride: strides[axis]})
		}
	}
	const patternLength = 512
	for w := (&walk{wheels: wheels, pattern: []int{0}}); ; w.wheels = w.wheels[1:] {
		w.perStep = len(w.pattern)
		steps := min(w.wheels[0].size, patternLength/w.perStep)
		for i := range (steps - 1) * w.perStep {
			w.pattern = append(w.pattern, w.pattern[i]+w.wheels[0].stride)
		}
		if steps < w.wheels[0].size || len(w.wheels) == 1 {
			return w
		}
	}
}

// over visits a C-order array in order o.
func (o order) over(shape []int) *walk { return o.walk(shape, ascending(0, len(shape))) }

// sameAs reports whether two orders run through an array alike.
func (o order) sameAs(other order, shape []int) bool {
	single := func(axis int) bool { return shape[axis] == 1 }
	return slices.Equal(slices.DeleteFunc(slices.Clone(o), single), slices.DeleteFunc(slices.Clone(other), single))
}

// next returns the places of at most n more elements, as offsets from base.
func (w *walk) next(n int) (base int, offsets []int) {
	if len(w.pending) == 0 {
		first := &w.wheels[0]
		steps := min(len(w.pattern)/w.perStep, first.size-first.at)
		w.base, w.pending = w.offset, w.pattern[:steps*w.perStep]
		first.at += steps
		w.offset += steps * first.stride
		for i := 0; i+1 < len(w.wheels) && w.wheels[i].at == w.wheels[i].size; i++ {
			full, slower := &w.wheels[i], &w.wheels[i+1]
			w.offset += slower.stride - full.size*full.stride
			full.at = 0
			slower.at++
		}
	}
	n = min(n, len(w.pending))
	offsets, w.pending = w.pending[:n], w.pending[n:]
	return w.base, offsets
}

// scatter stores chunk in the next elements of array.
func (w *walk) scatter(array, chunk []float64) {
	for len(chunk) > 0 {
		base, offsets := w.next(len(chunk))
		for i, offset := range offsets {
			array[base+offset] = chunk[i]
		}
		chunk = chunk[len(offsets):]
	}
}

// gather fills chunk from the next elements of array.
func (w *walk) gather(chunk, array []float64) {
	for len(chunk) > 0 {
		base, offsets := w.next(len(chunk))
		for i, offset := range offsets {
			chunk[i] = array[base+offset]
		}
		chunk = chunk[len(offsets):]
	}
}

const (
	chunkLength = 4 << 10   // numbers handled at a time, within the first-level cache
	blockLength = 128 << 10 // numbers that can be shuffled within the larger caches
)

// fill sets a C-order array from chunks that arrive in order o.
//
// Storing each number straight in its place would miss the cache every time
// when the last axes change slowest, as in .nfg files. So each block of those
// axes is first filled in the order of arrival, and then shuffled in the cache.
func (o order) fill(array []float64, shape []int, read func(chunk []float64) error) error {
	inner, length := len(shape), 1
	for inner > 0 && length*shape[inner-1] <= blockLength {
		inner--
		length *= shape[inner]
	}
	arrival := slices.DeleteFunc(slices.Clone(o), func(axis int) bool { return axis < inner })
	blocked := append(ascending(0, inner), arrival...)
	straight, w := o.sameAs(blocked, shape), o.walk(shape, blocked)
	buffer := make([]float64, min(chunkLength, len(array)))
	for chunk := range slices.Chunk(array, chunkLength) {
		if !straight {
			chunk = buffer[:len(chunk)]
		}
		if err := read(chunk); err != nil {
			return err
		}
		if !straight {
			w.scatter(array, chunk)
		}
	}
	if !arrival.sameAs(ascending(inner, len(shape)), shape) {
		scratch := make([]float64, length)
		for block := range slices.Chunk(array, length) {
			copy(scratch, block)
			arrival.over(shape).scatter(block, scratch)
		}
	}
	return nil
}

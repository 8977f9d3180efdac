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

// A walk visits the elements of an array in some order, like an odometer.
type walk struct {
	wheels []wheel // the fastest first
	offset int
}

type wheel struct{ size, stride, at int }

// walk visits in order o an array that is laid out in the order stored.
func (o order) walk(shape []int, stored order) *walk {
	w, strides := &walk{wheels: []wheel{{size: 1, stride: 1}}}, stored.strides(shape)
	for _, axis := range slices.Backward(o) {
		next := wheel{size: shape[axis], stride: strides[axis]}
		switch last := &w.wheels[len(w.wheels)-1]; {
		case next.size == 1:
		case next.stride == last.size*last.stride:
			last.size *= next.size
		case last.size == 1:
			*last = next
		default:
			w.wheels = append(w.wheels, next)
		}
	}
	return w
}

// over visits a C-order array in order o.
func (o order) over(shape []int) *walk { return o.walk(shape, ascending(0, len(shape))) }

// straight reports whether the walk goes through memory from start to end.
func (w *walk) straight() bool { return len(w.wheels) == 1 }

// next returns a run of at most n evenly spaced elements, and moves past them.
func (w *walk) next(n int) (offset, stride, length int) {
	fastest := &w.wheels[0]
	offset, stride, length = w.offset, fastest.stride, min(n, fastest.size-fastest.at)
	fastest.at += length
	w.offset += length * stride
	for i := 0; i+1 < len(w.wheels) && w.wheels[i].at == w.wheels[i].size; i++ {
		full, slower := &w.wheels[i], &w.wheels[i+1]
		w.offset += slower.stride - full.size*full.stride
		full.at = 0
		slower.at++
	}
	return offset, stride, length
}

// scatter stores chunk in the next elements of array.
func (w *walk) scatter(array, chunk []float64) {
	for len(chunk) > 0 {
		offset, stride, length := w.next(len(chunk))
		for _, x := range chunk[:length] {
			array[offset] = x
			offset += stride
		}
		chunk = chunk[length:]
	}
}

// gather fills chunk from the next elements of array.
func (w *walk) gather(chunk, array []float64) {
	for len(chunk) > 0 {
		offset, stride, length := w.next(len(chunk))
		for i := range chunk[:length] {
			chunk[i] = array[offset]
			offset += stride
		}
		chunk = chunk[length:]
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
	w := o.walk(shape, append(ascending(0, inner), arrival...))
	buffer := make([]float64, min(chunkLength, len(array)))
	for chunk := range slices.Chunk(array, chunkLength) {
		if !w.straight() {
			chunk = buffer[:len(chunk)]
		}
		if err := read(chunk); err != nil {
			return err
		}
		if !w.straight() {
			w.scatter(array, chunk)
		}
	}
	if shuffle := arrival.over(shape); !shuffle.straight() {
		places, scratch := make([]int32, 0, length), make([]float64, length)
		for len(places) < length {
			offset, _, _ := shuffle.next(1)
			places = append(places, int32(offset))
		}
		for block := range slices.Chunk(array, length) {
			copy(scratch, block)
			for i, place := range places {
				block[place] = scratch[i]
			}
		}
	}
	return nil
}

//go:build !amd64 || purego

package text

func scanRun(dst []float64, buf []byte, pos int, ends *endings, point byte) (n, next int) {
	return portableRun(dst, buf, pos, ends, point)
}

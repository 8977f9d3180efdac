package text

// An ending says what a byte means right after a number.
type ending byte

const (
	spoils    ending = iota // the number is not one after all, or may not be whole
	separates               // another number may follow
	closes                  // the number is the last of its run
)

// endings classifies every byte. Zero spoils, so a run stops at the end of a window.
type endings [256]ending

func newEndings(separators, closers string) (e endings) {
	for _, c := range []byte(closers) {
		e[c] = closes
	}
	for _, c := range []byte(separators) {
		e[c] = separates
	}
	return e
}

// portableRun reads a run of decimals from buf[pos:] into dst. Each may have
// spaces before it, and has one byte after it that separates or closes. It
// returns their count and the position after that byte of the last. It may stop
// before any number, which is then for a slower path to read or refuse.
func portableRun(dst []float64, buf []byte, pos int, ends *endings, point byte) (n, next int) {
	for n < len(dst) {
		start := pos
		for buf[start] == ' ' {
			start++
		}
		x, length := scanDecimal((*[reach]byte)(buf[start:]), point)
		end := ends[buf[start+length]]
		if length == 0 || end == spoils {
			break
		}
		dst[n], pos = x, start+length+1
		if n++; end == closes {
			break
		}
	}
	return n, pos
}

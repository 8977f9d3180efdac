package text

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// checkRun holds whatever the fast paths accept of s to strconv, and returns
// how many numbers scanRun read.
func checkRun(t *testing.T, s string) (n int) {
	const before = "9999999999999999999999999999999999999999" // must not leak into the first number
	buf, ends := append([]byte(before+s), make([]byte, reach+1)...), newEndings(",", "\n")
	for _, run := range []func([]float64, []byte, int, *endings, byte) (int, int){portableRun, scanRun} {
		dst := []float64{0, 0, 0, 77}
		var next int
		n, next = run(dst[:3], buf, len(before), &ends, '.')
		words := strings.Split(strings.ReplaceAll(string(buf[len(before):next]), "\n", ","), ",")
		if len(words) != n+1 || words[n] != "" || dst[3] != 77 || strings.Contains(s[:max(0, next-len(before)-1)], "\n") {
			t.Fatalf("%q: read %d numbers from %q", s, n, words)
		}
		for i, word := range words[:n] {
			if want, err := strconv.ParseFloat(strings.TrimLeft(word, " "), 64); err != nil || math.Float64bits(dst[i]) != math.Float64bits(want) {
				t.Fatalf("%q: got %v, want %v, %v", word, dst[i], want, err)
			}
		}
	}
	return n
}

func TestRunsAgreeWithStrconv(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	read, trials := 0, 100_000
	if testing.Short() {
		trials = 10_000
	}
	for range trials {
		x := random.NormFloat64() * math.Pow(10, float64(random.IntN(40)-25))
		word := strconv.FormatFloat(x, "efgE"[random.IntN(4)], random.IntN(21)-1, 64)
		if random.IntN(4) == 0 { // at or beside a tie between two floats
			word = strconv.FormatUint(1<<(53+random.IntN(11))+random.Uint64N(4096), 10) + []string{"", ".0", ".01"}[random.IntN(3)]
		}
		read += checkRun(t, word+",")
		junk := make([]byte, random.IntN(12))
		for i := range junk {
			junk[i] = "0019..--+eE ,,\n/:"[random.IntN(17)]
		}
		checkRun(t, string(junk))
	}
	if read < trials*2/3 {
		t.Errorf("only %d of %d took the fast path", read, trials)
	}
}

func FuzzRun(f *testing.F) {
	for _, seed := range []string{"0,1, 2,3,", "-12.5e-3\n1,", "9007199254740993,", "0.000012345678901234567,", "5.000000000000000000e-01,"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, s string) { checkRun(t, s) })
}

package text

import (
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// inWindow gives s the room after it that lets the fast path run.
func inWindow(s string) []byte { return append(make([]byte, 0, len(s)+reach), s...) }

func TestNumberSpellings(t *testing.T) {
	for word, want := range map[string]float64{
		"+4": 4, "3.": 3, ".2": 0.2, "-9e1": -90, "1.0E-4": 1e-4, "1e+20": 1e20, "5e-324": 5e-324, "−2": -2,
		"-22/7": -22.0 / 7, "0/5": 0, "9007199254740993/3": 3002399751580331,
		"1" + strings.Repeat("0", 400) + "/4" + strings.Repeat("0", 400): 0.25,
	} {
		if got, err := Number(inWindow(word)); err != nil || got != want {
			t.Errorf("%s: got %v, %v", word, got, err)
		}
	}
	for _, word := range []string{"", "-", ".", "1e", "1e+", "nan", "-Inf", "1e999", "1/0", "0x1p2", "1_0", "1.5/2", "1,5", "1.2.3"} {
		if got, err := Number(inWindow(word)); err == nil {
			t.Errorf("%q was read as %v", word, got)
		}
	}
}

func TestAppendNumberReadsBack(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	values := []float64{0, math.Copysign(0, -1), 1e22, -1 << 31, 1 << 31, 5e-324, math.MaxFloat64}
	for range 2000 {
		values = append(values, math.Float64frombits(random.Uint64()&^(1<<52)), float64(random.IntN(200)-100)/4)
	}
	for _, x := range values {
		for _, word := range []string{string(AppendNumber(nil, x)), string(AppendPlain(nil, x))} {
			if got, err := Number(inWindow(word)); err != nil || math.Float64bits(got) != math.Float64bits(x) || strings.Contains(word, "+") {
				t.Fatalf("%v was written as %s and read as %v, %v", x, word, got, err)
			}
		}
	}
}

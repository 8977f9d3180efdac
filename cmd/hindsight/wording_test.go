package main

import (
	"fmt"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/rivo/uniseg"
	"pgregory.net/rapid"
)

func TestFractionFindsLowestTerms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ratio := big.NewRat(rapid.Int64Range(-9999, 9999).Draw(t, "top"), rapid.Int64Range(1, 9999).Draw(t, "bottom"))
		x, _ := ratio.Float64()
		want := ratio.String()
		if ratio.IsInt() {
			want = ""
		}
		if got := fraction(x + 1e-14); got != want {
			t.Fatalf("fraction(%v) = %q, want %q", x, got, want)
		}
	})
}

func TestFractionLeavesOtherNumbers(t *testing.T) {
	for _, x := range []float64{math.Pi, math.Sqrt2, 0.333333, 1e-300, -1e-300, 1e300, math.Inf(1), math.NaN()} {
		if got := fraction(x); got != "" {
			t.Errorf("fraction(%v) = %q", x, got)
		}
	}
}

func TestShortenFitsAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		short := shorten(rapid.String().Draw(t, "name"), 8)
		if uniseg.StringWidth(short) > 8 || strings.ContainsAny(short, "\x1b\n\r") {
			t.Fatalf("got %q", short)
		}
	})
}

func Example_withHost() {
	for _, address := range []string{"6060", ":6060", "example.org:6060"} {
		fmt.Println(withHost(address))
	}
	// Output:
	// 127.0.0.1:6060
	// 127.0.0.1:6060
	// example.org:6060
}

package main

import (
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/rivo/uniseg"

	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/text"
)

// These keep the output for any game within a screen.
const (
	shownPlayers  = 8
	shownProfiles = 8
	shownRows     = 12
	lineWidth     = 100
	titleWidth    = 48
	nameWidth     = 24
)

// roundingGap is the share of a payoff range below which a figure is put down to rounding.
const roundingGap = 1e-14

// number writes a figure for a person, to six digits.
func number(x float64) string { return strconv.FormatFloat(x+0, 'g', 6, 64) } // adding 0 drops the sign of -0

// payoffNumber writes a payoff to six digits of the player's range, which takes more digits far from zero.
func payoffNumber(x float64, scale game.Scale) string {
	if math.Abs(x) < roundingGap*scale.Span() {
		return "0"
	}
	digits := 6.0
	if scale.Span() > 0 {
		digits = min(digits+max(math.Floor(math.Log10(math.Abs(x)/scale.Span())), 0), 17)
	}
	return strconv.FormatFloat(x+0, 'g', int(digits), 64)
}

// fraction writes x as a ratio of small whole numbers, or returns "" if it is none or is whole.
// About one arbitrary number in ten thousand would pass by chance.
func fraction(x float64) string {
	const largest, tolerance = 9999, 1e-12
	// The convergents h/k of the continued fraction are the best approximations.
	h, k, lastH, lastK := 1.0, 0.0, 0.0, 1.0
	for rest := x; math.Abs(h) <= 100*largest && k <= largest; {
		if math.Abs(x-h/k) <= tolerance {
			if k == 1 {
				break
			}
			return fmt.Sprintf("%.0f/%.0f", h, k)
		}
		whole := math.Floor(rest)
		h, k, lastH, lastK, rest = whole*h+lastH, whole*k+lastK, h, k, 1/(rest-whole)
	}
	return ""
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// duration writes a time to three digits.
func duration(d time.Duration) string {
	unit := time.Duration(1)
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}

// shorten makes a name safe for a terminal, and cuts it to a width.
func shorten(name string, width int) string {
	name = text.Printable(name)
	if uniseg.StringWidth(name) <= width {
		return name
	}
	letters := uniseg.NewGraphemes(name)
	for used := len("..."); letters.Next() && used+letters.Width() <= width; {
		used += letters.Width()
	}
	end, _ := letters.Positions()
	return name[:end] + "..."
}

// label is a short form of the name at an index. One that is cut gets its number, lest another look the same.
func label(name string, index int) string {
	if short := shorten(name, nameWidth); short != text.Printable(name) {
		return fmt.Sprintf("%s #%d", short, index+1)
	}
	return text.Printable(name)
}

// fit joins the first of count items, as many as fit the width, and says how many are left out.
func fit(count, width int, item func(int) string) string {
	line := ""
	for i := range count {
		next := item(i)
		if i > 0 {
			if next = line + ", " + next; uniseg.StringWidth(next) > width {
				return fmt.Sprintf("%s and %d more", line, count-i)
			}
		}
		line = next
	}
	return line
}

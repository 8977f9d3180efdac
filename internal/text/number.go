package text

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"strings"
)

// maxNumber is the most characters in one number.
const maxNumber = 10_000

// Number reads a decimal such as -7, .2 or 1.0E-4, or a fraction of integers
// such as -22/7, rounded once. It takes U+2212 and the en dash as minus signs, and
// refuses NaN, infinity and overflow.
func Number(word []byte) (float64, error) {
	if x, ok := quickNumber(word, '.'); ok {
		return x, nil
	}
	x, err := parseNumber(string(word))
	if err != nil {
		return 0, fmt.Errorf("%s %w", Quote(string(word)), err)
	}
	return x, nil
}

// quickNumber tries the fast path on a word that lies in a window.
func quickNumber(word []byte, point byte) (float64, bool) {
	if cap(word) < reach {
		return 0, false
	}
	x, n := scanDecimal((*[reach]byte)(word[:reach]), point)
	return x, n == len(word) && n > 0
}

var (
	errNotNumber = errors.New("is not a number")
	errNotFinite = errors.New("is not a finite number")
	errTooLarge  = errors.New("is too large for a 64-bit float")
	errOverZero  = errors.New("divides by zero")
	errTooLong   = fmt.Errorf("is longer than the limit of %d characters for a number", maxNumber)
)

func parseNumber(word string) (float64, error) {
	if len(word) > maxNumber {
		return 0, errTooLong
	}
	word = strings.ReplaceAll(strings.ReplaceAll(word, "−", "-"), "–", "-")
	if top, bottom, found := strings.Cut(word, "/"); found {
		return parseFraction(strings.TrimSpace(top), strings.TrimSpace(bottom))
	}
	x, err := strconv.ParseFloat(word, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return 0, errTooLarge
	case err != nil || strings.ContainsAny(word, "xX_"): // Go's own spellings
		return 0, errNotNumber
	case math.IsNaN(x) || math.IsInf(x, 0):
		return 0, errNotFinite
	}
	return x, nil
}

func parseFraction(top, bottom string) (float64, error) {
	// Integers of 53 bits convert exactly, so the division is the only rounding.
	if p, err := strconv.ParseInt(top, 10, 54); err == nil && p != 0 {
		if q, err := strconv.ParseInt(bottom, 10, 54); err == nil && q != 0 {
			return float64(p) / float64(q), nil
		}
	}
	p, topOK := new(big.Int).SetString(top, 10)
	q, bottomOK := new(big.Int).SetString(bottom, 10)
	if !topOK || !bottomOK {
		return 0, errNotNumber
	}
	if q.Sign() == 0 {
		return 0, errOverZero
	}
	x, _ := new(big.Rat).SetFrac(p, q).Float64()
	if math.IsInf(x, 0) {
		return 0, errTooLarge
	}
	return x, nil
}

// AppendNumber appends the shortest digits that read back as x, with an
// exponent only where it saves space, and never a plus sign.
func AppendNumber(dst []byte, x float64) []byte {
	if size := math.Abs(x); size == 0 || (size >= 1e-4 && size < 1e16) {
		return AppendPlain(dst, x)
	}
	start := len(dst)
	dst = strconv.AppendFloat(dst, x, 'e', -1, 64)
	if plus := bytes.IndexByte(dst[start:], '+'); plus >= 0 {
		dst = append(dst[:start+plus], dst[start+plus+1:]...)
	}
	return dst
}

// AppendPlain is AppendNumber without exponents.
func AppendPlain(dst []byte, x float64) []byte {
	if whole := int32(x); math.Float64bits(float64(whole)) == math.Float64bits(x) {
		return strconv.AppendInt(dst, int64(whole), 10)
	}
	return strconv.AppendFloat(dst, x, 'f', -1, 64)
}

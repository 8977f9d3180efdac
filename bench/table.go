package bench

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Table is the results of one suite.
type Table struct {
	Suite string `json:"suite"`
	Title string `json:"title"`
	Rows  []Row  `json:"rows"`
}

// A Row is the result of one case.
type Row struct {
	Case string `json:"case"`
	// Seconds is Hindsight's time.
	Seconds float64 `json:"seconds,omitzero"`
	// Rival is the fastest other way to do the same work.
	Rival Yardstick `json:"rival,omitzero"`
	// Limit is what the hardware needs for the work's reads or arithmetic alone.
	Limit Yardstick `json:"limit,omitzero"`
	Note  string    `json:"note,omitzero"`
}

// A Yardstick is a time that Hindsight's is held against.
type Yardstick struct {
	Name    string  `json:"name"`
	Seconds float64 `json:"seconds,omitzero"`
	// Ratio is Seconds over Hindsight's time, so more is better. Target is the least that is wanted, if any.
	Ratio  float64 `json:"ratio"`
	Target float64 `json:"target,omitzero"`
}

// against compares y with our time. A yardstick that was not measured stays empty.
func (y Yardstick) against(seconds, target float64) Yardstick {
	if y.Seconds > 0 {
		y.Ratio, y.Target = y.Seconds/seconds, target
	}
	return y
}

// times is y for n times the work.
func (y Yardstick) times(n int) Yardstick {
	y.Seconds *= float64(n)
	return y
}

func (t *Table) addMean(target float64) {
	sum, count := 0.0, 0.0
	for _, row := range t.Rows {
		if row.Rival.Ratio > 0 {
			sum, count = sum+math.Log(row.Rival.Ratio), count+1
		}
	}
	if target > 0 && count > 1 {
		t.Rows = append(t.Rows, Row{Case: "geometric mean", Rival: Yardstick{Ratio: math.Exp(sum / count), Target: target}})
	}
}

// Markdown writes the table under a heading, aligned for a terminal and without empty columns.
func (t Table) Markdown() string {
	lines := [][]string{{"Case", "Hindsight", "Rival", "Its time", "Ratio", "Target", "Limit", "Share", "Target", "Note"}}
	for _, r := range t.Rows {
		lines = append(lines, slices.Concat(
			[]string{r.Case, duration(r.Seconds), r.Rival.Name, duration(r.Rival.Seconds)},
			r.Rival.verdict(func(x float64) string { return significant(x) + "x" }),
			[]string{r.Limit.Name},
			r.Limit.verdict(func(x float64) string { return fmt.Sprintf("%.0f%%", 100*x) }),
			[]string{r.Note},
		))
	}
	widths := make([]int, len(lines[0]))
	for _, line := range lines[1:] {
		for column, cell := range line {
			if cell != "" {
				widths[column] = max(widths[column], utf8.RuneCountInString(cell), len(lines[0][column]))
			}
		}
	}
	rule := make([]string, len(widths))
	for column, width := range widths {
		rule[column] = strings.Repeat("-", width)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "### %s\n\n", t.Title)
	for _, line := range slices.Insert(lines, 1, rule) {
		for column, width := range widths {
			if width > 0 {
				fmt.Fprintf(&out, "| %-*s ", width, line[column])
			}
		}
		out.WriteString("|\n")
	}
	return out.String()
}

// verdict is the cells for the ratio and its target.
func (y Yardstick) verdict(format func(float64) string) []string {
	switch {
	case y.Ratio == 0:
		return []string{"", ""}
	case y.Target == 0:
		return []string{format(y.Ratio), ""}
	case y.Ratio < y.Target:
		return []string{format(y.Ratio), format(y.Target) + " missed"}
	}
	return []string{format(y.Ratio), format(y.Target) + " met"}
}

func duration(seconds float64) string {
	if seconds == 0 {
		return ""
	}
	for _, unit := range []string{"s", "ms", "µs"} {
		if seconds >= 1 {
			return significant(seconds) + " " + unit
		}
		seconds *= 1000
	}
	return significant(seconds) + " ns"
}

// significant writes a positive number to three digits, without an exponent.
func significant(x float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

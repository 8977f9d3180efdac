package text

import (
	"strings"
	"testing"
)

func TestNumberAmongRemarksIsRefused(t *testing.T) {
	m, err := NewMatrix(strings.NewReader("a,b\n"+strings.Repeat("1,closed\n", 10_000)+"1,0.5\n"), Dialect{Header: "yes"})
	if err != nil {
		t.Fatal(err)
	}
	r := m.PassRemarks()
	for row := make([]float64, r.Width()); err == nil; {
		err = r.Read(row)
	}
	if want := `line 10002, column 2 ("b"): a number in a column that began with text`; r.Width() != 1 || err.Error() != want {
		t.Errorf("got %d columns and %v, want 1 and %s", r.Width(), err, want)
	}
}

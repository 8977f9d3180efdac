package learners

import "testing"

func TestAnytimeGapsKeepGrowing(t *testing.T) {
	for anchor, want := range map[int64]int{1: 2, 2: 2, 3: 4, 4: 4, 5: 5, 1 << 32: 64, 1<<32 + 1: 65, 1 << 40: 80} {
		if got := anytimeGap(int(anchor)); got != want {
			t.Errorf("after anchor %d: %d rounds, want %d", anchor, got, want)
		}
	}
}

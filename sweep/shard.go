package sweep

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// A Shard is every Count-th batch of a plan. Index counts from 1. The zero value is the whole plan.
type Shard struct{ Index, Count int }

// ParseShard reads "I/N". It takes 0/N for N/N, so that a scheduler may count from 0 or from 1.
func ParseShard(s string) (Shard, error) {
	index, count, _ := strings.Cut(s, "/")
	i, badIndex := strconv.Atoi(strings.TrimSpace(index))
	n, badCount := strconv.Atoi(strings.TrimSpace(count))
	if badIndex != nil || badCount != nil || n == 0 {
		return Shard{}, fault.Input("%s is no shard; write I/N, as in 2/8", text.Quote(s))
	}
	if i == 0 {
		i = n
	}
	return Shard{i, n}.resolve()
}

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Index, s.Count) }

func (s Shard) resolve() (Shard, error) {
	switch {
	case s == Shard{}:
		return Shard{1, 1}, nil
	case s.Count < 1 || s.Count > maxShards:
		return s, fault.Input("%d shards; there can be 1 to %d", s.Count, maxShards)
	case s.Index < 1 || s.Index > s.Count:
		return s, fault.Input("there is no shard %s; they go from 1/%d to %[2]d/%[2]d", s, s.Count)
	}
	return s, nil
}

// overlaps says whether two shards may have a batch in common.
func (s Shard) overlaps(other Shard) bool { return s.Count != other.Count || s.Index == other.Index }

const shardFormat = "%d-of-%d"

// file is the name of the shard's file with that extension.
func (s Shard) file(extension string) string {
	return fmt.Sprintf(shardFormat, s.Index, s.Count) + extension
}

func shardOfFile(name, extension string) (Shard, bool) {
	var s Shard
	_, _ = fmt.Sscanf(name, shardFormat, &s.Index, &s.Count)
	s, err := s.resolve()
	return s, err == nil && s.file(extension) == name
}

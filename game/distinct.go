package game

import (
	"strconv"
	"strings"
)

// Distinct returns a name for every player and action, such that output tells
// them apart: missing names get their defaults, space at the ends is dropped,
// and names that repeat get their position, as in "Rock #2".
func (n Names) Distinct(actions []int) Names {
	distinct := Names{Title: n.Title, Players: distinctNames(len(actions), n.Player)}
	for player, m := range actions {
		distinct.Actions = append(distinct.Actions, distinctNames(m, func(a int) string { return n.Action(player, a) }))
	}
	return distinct
}

func distinctNames(count int, name func(int) string) []string {
	names, uses := make([]string, count), make(map[string]int, count)
	for i := range names {
		names[i] = strings.TrimSpace(name(i))
		uses[names[i]]++
	}
	for i, given := range names {
		if uses[given] == 1 && given != "" {
			continue
		}
		for suffix := " #" + strconv.Itoa(i+1); uses[names[i]] > 0; {
			names[i] = strings.TrimSpace(names[i] + suffix)
		}
	}
	return names
}

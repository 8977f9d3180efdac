package game

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// labelBytes is what an action's name and value take.
const labelBytes = 48

func marketBytes(s Spec) float64 { return tensorBytes(s) + labelBytes*float64(totalActions(s.actions)) }

// levels spaces each player's actions evenly from 0 to 1, and names them so.
func levels(actions []int, title string) ([][]float64, Names) {
	values, names := make([][]float64, len(actions)), Names{Title: title, Actions: make([][]string, len(actions))}
	for player, m := range actions {
		digits := max(4, len(strconv.Itoa(m))+1)
		for a := range m {
			value := float64(a) / float64(max(m-1, 1))
			values[player] = append(values[player], value)
			names.Actions[player] = append(names.Actions[player], strconv.FormatFloat(value, 'g', digits, 64))
		}
	}
	return values, names
}

// highest is the greatest of the players' offers, and how many make it.
func highest(offers [][]float64, profile []int) (top, winners float64) {
	for player, a := range profile {
		if offer := offers[player][a]; offer > top {
			top, winners = offer, 1
		} else if offer == top {
			winners++
		}
	}
	return top, winners
}

// buildAuction sells one prize to the highest bidder, and breaks ties at random.
func buildAuction(allPay bool) func(context.Context, Spec) (Game, error) {
	title := "First-price auction"
	if allPay {
		title = "All-pay auction"
	}
	return func(ctx context.Context, s Spec) (Game, error) {
		bids, names := levels(s.actions, title)
		first, decline := s.numbers["value"], s.numbers["decline"]
		return Tabulate(ctx, s.actions, func(payoffs []float64, profile []int) {
			top, winners := highest(bids, profile)
			for player, a := range profile {
				bid, value := bids[player][a], first-float64(decline*float64(player))
				switch {
				case allPay && bid == top:
					payoffs[player] = value/winners - bid
				case allPay:
					payoffs[player] = 0 - bid
				case bid == top:
					payoffs[player] = (value - bid) / winners
				}
			}
		}, names)
	}
}

func buildCournot(ctx context.Context, s Spec) (Game, error) {
	quantities, names := levels(s.actions, "Cournot competition")
	demand, cost := s.numbers["demand"], s.numbers["cost"]
	return Tabulate(ctx, s.actions, func(payoffs []float64, profile []int) {
		supply := 0.0
		for player, a := range profile {
			supply += quantities[player][a]
		}
		for player, a := range profile {
			if a > 0 {
				payoffs[player] = quantities[player][a] * (max(demand-supply, 0) - cost)
			}
		}
	}, names)
}

// countDeployments sets the action counts of a Blotto game: the ways to split an army over the fields.
func countDeployments(s *Spec) error {
	soldiers, ways := s.whole("soldiers"), 1
	for k := 1; k < s.whole("fields"); k++ {
		if ways = ways * (soldiers + k) / k; ways > maxCount {
			return fmt.Errorf("there are more than %.0f ways to split %d soldiers over %d fields", maxCount, soldiers, s.whole("fields"))
		}
	}
	s.actions = slices.Repeat([]int{ways}, s.whole("players"))
	return nil
}

func blottoBytes(s Spec) float64 {
	return tensorBytes(s) + labelBytes*float64(s.actions[0])*s.numbers["fields"]
}

// buildBlotto pays each player their share of the fields, less an even share, so that the game is zero-sum.
func buildBlotto(ctx context.Context, s Spec) (Game, error) {
	n := len(s.actions)
	byField, labels := deployments(s.whole("soldiers"), s.whole("fields"))
	offers := make([][][]float64, len(byField))
	for field, soldiers := range byField {
		offers[field] = slices.Repeat([][]float64{soldiers}, n)
	}
	even := float64(len(offers)) / float64(n)
	return Tabulate(ctx, s.actions, func(payoffs []float64, profile []int) {
		for _, field := range offers {
			top, winners := highest(field, profile)
			for player, a := range profile {
				if field[player][a] == top {
					payoffs[player] += 1 / winners
				}
			}
		}
		for player := range payoffs {
			payoffs[player] -= even
		}
	}, Names{Title: "Colonel Blotto", Actions: slices.Repeat([][]string{labels}, n)})
}

// deployments lists, field by field, the soldiers that each way to split an army sends there.
func deployments(soldiers, fields int) (byField [][]float64, labels []string) {
	byField = make([][]float64, fields)
	split := make([]int, fields)
	var place func(field, left int)
	place = func(field, left int) {
		if field < fields-1 {
			for split[field] = 0; split[field] <= left; split[field]++ {
				place(field+1, left-split[field])
			}
			return
		}
		split[field] = left
		parts := make([]string, fields)
		for f, sent := range split {
			byField[f], parts[f] = append(byField[f], float64(sent)), strconv.Itoa(sent)
		}
		labels = append(labels, "("+strings.Join(parts, " ")+")")
	}
	place(0, soldiers)
	return byField, labels
}

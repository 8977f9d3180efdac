package game

import (
	"slices"

	"github.com/hindsight/hindsight/internal/fault"
)

// CountProfiles is the number of pure profiles, as a float64 so that it cannot wrap around.
func CountProfiles(actions []int) float64 {
	profiles := 1.0
	for _, m := range actions {
		profiles *= float64(m)
	}
	return profiles
}

// Index is the position in C order of a pure profile: the last player's action changes fastest.
func Index(actions, profile []int) (index int) {
	for player, m := range actions {
		index = index*m + profile[player]
	}
	return index
}

// CheckPure refuses a pure profile that is not one action for each player.
func CheckPure(actions, profile []int) error {
	if len(profile) != len(actions) {
		return fault.Input("%d actions for %d players", len(profile), len(actions))
	}
	for player, a := range profile {
		if a < 0 || a >= actions[player] {
			return fault.Input("player %d has %d actions, and no action %d", player+1, actions[player], a+1)
		}
	}
	return nil
}

func checkActions(actions []int, names Names) error {
	if len(actions) == 0 {
		return fault.Input("a game needs at least one player")
	}
	if player := slices.IndexFunc(actions, func(m int) bool { return m < 1 }); player >= 0 {
		return fault.Input("player %d has no actions", player+1)
	}
	return names.Check(actions)
}

// PurePayoffs is what each player is paid when all play the given actions.
func PurePayoffs(g Game, profile []int) ([]float64, error) {
	if err := CheckPure(g.Actions(), profile); err != nil {
		return nil, err
	}
	payoffs := make([]float64, len(profile))
	payer(g)(payoffs, profile)
	return payoffs, nil
}

// payer returns a function, for one goroutine, that writes the payoffs of a pure profile.
func payer(g Game) func(payoffs []float64, profile []int) {
	switch g := g.(type) {
	case *Dense:
		return g.pay
	case *Polymatrix:
		return g.pay
	case *Congestion:
		return g.payer()
	}
	layout := Engine{}.Layout(g.Actions(), 1)
	oracle, v, x := g.NewOracle(layout, Engine{}), layout.New(), layout.New()
	return func(payoffs []float64, profile []int) {
		clear(x)
		for player, a := range profile {
			x[layout.Index(player, a, 0)] = 1
		}
		oracle.Rewards(v, x)
		for player, a := range profile {
			payoffs[player] = g.Scale(player).Payoff(v[layout.Index(player, a, 0)])
		}
	}
}

func (d *Dense) pay(payoffs []float64, profile []int) {
	index := d.Index(profile)
	for player := range payoffs {
		payoffs[player] = d.Payoffs(player)[index]
	}
}

// advance steps to the next pure profile in C order.
func advance(profile, actions []int) {
	for player := len(profile) - 1; player >= 0; player-- {
		if profile[player]++; profile[player] < actions[player] {
			return
		}
		profile[player] = 0
	}
}

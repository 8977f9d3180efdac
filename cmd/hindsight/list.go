package main

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/gamefile"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/learners"
)

// A listed thing is anything that can be named on the command line.
type listed struct {
	Name       string      `json:"name"`
	Summary    string      `json:"summary,omitempty"`
	Parameters []parameter `json:"parameters,omitempty"`
}

type parameter struct {
	Name    string `json:"name"`
	Default string `json:"default"`
	Summary string `json:"summary"`
}

var topics = []string{"games", "generators", "learners", "adversaries", "formats", "layouts", "kernels"}

func (s *shell) listCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "list [" + strings.Join(topics, "|") + "]",
		Short: "List the named games, generators, learners and other choices",
		Example: `  hindsight list
  hindsight list generators    # with their parameters`,
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: topics,
		RunE: func(_ *cobra.Command, args []string) error {
			all, chosen := catalog(), topics
			if len(args) > 0 {
				topic := strings.ToLower(args[0])
				if all[topic] == nil {
					return fault.Input("cannot list %q; choose from %s", topic, strings.Join(topics, ", "))
				}
				all, chosen = map[string][]listed{topic: all[topic]}, []string{topic}
			}
			if s.json {
				return s.printJSON(all)
			}
			for i, topic := range chosen {
				if i > 0 {
					s.printf("\n")
				}
				s.printTopic(topic, all[topic], len(chosen) == 1)
			}
			return nil
		},
	}
}

func catalog() map[string][]listed {
	all := map[string][]listed{}
	add := func(topic string, item listed) { all[topic] = append(all[topic], item) }
	for topic, entries := range map[string][]game.Entry{"games": game.NamedGames(), "generators": game.Generators()} {
		for _, entry := range entries {
			item := listed{Name: entry.Name, Summary: entry.Description}
			for _, p := range entry.Parameters {
				item.Parameters = append(item.Parameters, parameter{p.Name, p.Default, p.Description})
			}
			add(topic, item)
		}
	}
	for _, rule := range learners.All() {
		add("learners", listed{Name: rule.Name, Summary: rule.Summary})
	}
	for _, adversary := range dynamics.Adversaries() {
		add("adversaries", listed{Name: adversary.Name, Summary: adversary.Summary})
	}
	for topic, names := range map[string][]string{"formats": gamefile.Formats(), "layouts": gamefile.Layouts()} {
		for _, name := range names {
			add(topic, listed{Name: name})
		}
	}
	for _, set := range kernel.Supported() {
		add("kernels", listed{Name: set.Name()})
	}
	return all
}

func (s *shell) printTopic(topic string, items []listed, withParameters bool) {
	if items[0].Summary == "" {
		s.printf("%s: %s\n", topic, fit(len(items), math.MaxInt, func(i int) string { return items[i].Name }))
		return
	}
	s.printf("%s:\n", topic)
	t := &table{labels: 2}
	for _, item := range items {
		t.add("  "+item.Name, item.Summary)
		for _, p := range item.Parameters {
			if withParameters {
				t.add("    "+p.Name+"="+p.Default, "  "+p.Summary)
			}
		}
	}
	s.printTable(t)
}

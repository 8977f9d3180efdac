package bench

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/internal/seeded"
	"github.com/hindsight/hindsight/internal/text"
	"github.com/hindsight/hindsight/learners"
)

// A lossTable is a CSV file of uniform losses, with that many decimals or, for -1, as many as a float64 needs.
type lossTable struct {
	rounds, actions, decimals int
	target                    float64
}

func onlineCases(Options) (tasks []task) {
	for _, table := range []lossTable{{1e6, 100, 6, 2}, {1e5, 100, -1, 0}, {1e5, 100, 0, 0}, {1e6, 3, 2, 0}, {1e4, 1000, 6, 0}} {
		digits := fmt.Sprintf("%d decimals", table.decimals)
		if table.decimals < 0 {
			digits = "all digits"
		}
		tasks = append(tasks, task{fmt.Sprintf("%d rounds, %d actions, %s", table.rounds, table.actions, digits), table.measure})
	}
	return tasks
}

func (l lossTable) measure(ctx context.Context, s *session) (row Row, err error) {
	folder, err := s.peers.unpack()
	if err != nil {
		return row, err
	}
	path := filepath.Join(folder, fmt.Sprintf("losses-%d-%d-%d.csv", l.rounds, l.actions, l.decimals))
	defer os.Remove(path)
	if err := l.write(ctx, path, s.Seed); err != nil {
		return row, err
	}
	var account dynamics.Account
	row.Seconds, err = s.secondsOf(ctx, func() (err error) {
		account, err = streamFile(ctx, s, path)
		return err
	})
	if err != nil {
		return row, err
	}
	records, err := s.askPeers(ctx, "online", path)
	for _, r := range records {
		var theirs struct{ Regret float64 }
		if json.Unmarshal(r.raw, &theirs) != nil || !(math.Abs(theirs.Regret-account.Regret) < 1e-9*float64(l.rounds)) {
			return row, fmt.Errorf("the regret is %v, but %v with %s", account.Regret, theirs.Regret, r.Variant)
		}
	}
	row.Rival = fastest(records).against(row.Seconds, l.target)
	return row, err
}

func (l lossTable) write(ctx context.Context, path string, seed uint64) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w, random, one := bufio.NewWriter(file), seeded.New(seed, 0), int(math.Pow10(max(l.decimals, 0)))
	var line []byte
	for round := 0; round <= l.rounds && ctx.Err() == nil; round++ {
		line = line[:0]
		for action := range l.actions {
			switch {
			case round == 0:
				line = fmt.Appendf(line, "a%d", action+1)
			case l.decimals < 0:
				line = strconv.AppendFloat(line, random.Uniform(), 'g', -1, 64)
			case l.decimals == 0:
				line = strconv.AppendInt(line, int64(random.Below(2)), 10)
			default: // as whole numbers, which print several times faster
				line = strconv.AppendInt(append(line, '0'), int64(one+random.Below(one)), 10)
				line[len(line)-l.decimals-1] = '.'
			}
			line = append(line, ',')
		}
		line[len(line)-1] = '\n'
		_, _ = w.Write(line) // Flush reports any failure
	}
	return errors.Join(w.Flush(), file.Close(), ctx.Err())
}

// streamFile does what hindsight online does by default.
func streamFile(ctx context.Context, s *session, path string) (account dynamics.Account, err error) {
	file, err := os.Open(path)
	if err != nil {
		return account, err
	}
	defer file.Close()
	table, err := text.NewMatrix(file, text.Dialect{})
	if err != nil {
		return account, err
	}
	config := dynamics.StreamConfig{Actions: table.Width(), Engine: s.engine}
	if config.Rule, err = learners.Named("mwu"); err != nil {
		return account, err
	}
	stream, err := dynamics.NewStream(config)
	if err != nil {
		return account, err
	}
	err = stream.Play(ctx, func(losses, _ []float64) error { return table.Read(losses) }, dynamics.StreamOptions{})
	return stream.Account(), err
}

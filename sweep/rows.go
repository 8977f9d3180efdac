package sweep

import (
	"context"
	"fmt"
	"iter"
)

// A Row is one run, and what became of it.
type Row struct {
	// Run is its number in the plan, from 0.
	Run  int
	Game *Game
	// GameSeed means something only if the game is seeded.
	GameSeed uint64
	Learner  string
	// Eta is empty for the learner's default.
	Eta       []float64
	Start     int
	MaxRounds int
	// Seconds is an equal share of the time that the run's batch took.
	Seconds float64
	Outcome

	step int // Eta's place in its list
}

// Rows yields the finished runs in order, and stops after an error. Each row,
// with its trace, is overwritten by the next.
func (f *Folder) Rows(ctx context.Context) iter.Seq2[*Row, error] {
	return func(yield func(*Row, error) bool) {
		x, err := f.readIndex(ctx, Shard{1, 1})
		if err == nil {
			defer x.close()
			err = f.walk(ctx, x, func(row *Row) bool { return yield(row, nil) })
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func (f *Folder) walk(ctx context.Context, x *index, visit func(*Row) bool) error {
	var row Row
	readers := make([]journalReader, len(x.journals))
	for i, file := range x.journals {
		readers[i].file = file
	}
	for number, place := range x.places {
		if place == 0 {
			continue
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		b, journal := f.batch(number), x.journals[place.journal()]
		record, err := readers[place.journal()].record(place.offset())
		if err != nil {
			return fmt.Errorf("%s: %w", journal.Name(), err)
		}
		body := decoder{rest: record[headerSize:]}
		row.Game, row.Learner, row.MaxRounds = b.game, b.learner.Name, b.horizon
		row.Seconds = body.float() / float64(b.runs)
		for run := b.first; run < b.first+b.runs; run++ {
			if body.outcome(&row.Outcome); body.err != nil {
				return fmt.Errorf("%s: %w", journal.Name(), body.err)
			}
			at := b.cell(run)
			row.Run, row.GameSeed, row.Start = b.firstRun+run, at.gameSeed, at.start
			row.step, row.Eta = at.step, b.steps[at.step]
			if !visit(&row) {
				return nil
			}
		}
	}
	return nil
}

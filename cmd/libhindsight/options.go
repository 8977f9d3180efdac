package main

// #include "entry.h"
import "C"

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/hindsight/hindsight/dynamics"
	"github.com/hindsight/hindsight/equilibrium"
	"github.com/hindsight/hindsight/game"
	"github.com/hindsight/hindsight/internal/crew"
	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/kernel"
	"github.com/hindsight/hindsight/learners"
)

type options C.hindsight_options

func orDefault(given *C.hindsight_options) *options {
	if given == nil {
		return new(options)
	}
	return (*options)(given)
}

func (o *options) engine() (game.Engine, error) {
	switch {
	case o.threads < 0 || o.threads > crew.MostThreads:
		return game.Engine{}, fault.Input("threads is from 1 to %d, or 0 for every core, not %d", crew.MostThreads, o.threads)
	case o.precision != 0 && o.precision != 64 && o.precision != 32:
		return game.Engine{}, fault.Input("precision is 64 or 32, not %d", o.precision)
	}
	set, err := kernel.Named(C.GoString(o.kernel))
	return game.Engine{Kernel: set, Threads: int(o.threads), Float32: o.precision == 32}, err
}

func (o *options) forSolving() (s equilibrium.Options, err error) {
	s = equilibrium.Options{Eps: float64(o.eps), Slack: float64(o.slack), Minimize: o.minimize != 0, Rounds: int(o.rounds)}
	var failures [8]error
	s.Engine, failures[0] = o.engine()
	s.Weights, failures[1] = borrow[float64]("weights", o.weights, o.weights_length)
	s.Objective, failures[2] = borrow[float64]("objective", o.objective, o.objective_length)
	s.Eta, failures[3] = borrow[float64]("eta", o.eta, o.eta_length)
	if o.kind != nil {
		s.Concept, failures[4] = equilibrium.ParseConcept(C.GoString(o.kind))
	}
	if o._select != nil {
		s.Select, failures[5] = equilibrium.ParseSelection(C.GoString(o._select))
	}
	if o.learner != nil {
		s.Learner, failures[6] = learners.Parse(C.GoString(o.learner))
	}
	if o.warm != nil {
		s.Warm, failures[7] = findDistribution(*(*C.uintptr_t)(unsafe.Pointer(&o.warm)))
	}
	return s, cmp.Or(cmp.Or(failures[:]...), s.Check())
}

// forLearning leaves the run's game to the caller. The run shares no memory with the options.
func (o *options) forLearning(actions []int) (config dynamics.Config, run dynamics.Run, err error) {
	if o.learner == nil {
		return config, run, null("learner")
	}
	config, run = dynamics.Config{Rounds: int(o.rounds), Keep: o.keep_joint != 0}, dynamics.Run{Seed: uint64(o.seed)}
	var failures [4]error
	config.Engine, failures[0] = o.engine()
	config.Rule, failures[1] = learners.Parse(C.GoString(o.learner))
	run.Eta, failures[2] = borrow[float64]("eta", o.eta, o.eta_length)
	run.Eta = slices.Clone(run.Eta)
	if o.start != nil || o.start_length != 0 {
		var flat []float64
		if flat, failures[3] = borrowExactly[float64]("start", o.start, o.start_length, flatLength(actions)); flat != nil {
			run.Start = game.SplitProfile(slices.Clone(flat), actions)
		}
	}
	return config, run, cmp.Or(failures[:]...)
}

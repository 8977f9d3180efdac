package main

import (
	"encoding/json"
	"errors"
	"math"
	"math/big"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"hindsight": main})
}

// TestScripts runs the scripts in testdata, which have these commands beside testscript's own:
//
//	exits CODE ARGS...   runs hindsight and wants that exit code; with 1 or 2, one line on stderr too
//	near PATH VALUE [TOLERANCE]   wants a number in the last JSON line on stdout; PATH is like marginals.0.1
//	remember NAME PATH   puts such a number in an environment variable
func TestScripts(t *testing.T) {
	if testing.Short() {
		t.Skip("an emulated test binary cannot start itself")
	}
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		RequireExplicitExec: true,
		UpdateScripts:       os.Getenv("UPDATE_SCRIPTS") != "",
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "near": near, "remember": remember},
	})
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if exit, ok := errors.AsType[*exec.ExitError](ts.Exec("hindsight", args[1:]...)); ok {
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
	if lines := strings.Count(ts.ReadFile("stderr"), "\n"); (want == exitFailure || want == exitInput) && lines != 1 {
		ts.Fatalf("%d lines on stderr, want 1", lines)
	}
}

func lookUp(ts *testscript.TestScript, path string) (value any) {
	lines := strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n")
	ts.Check(json.Unmarshal([]byte(lines[len(lines)-1]), &value))
	for key := range strings.SplitSeq(path, ".") {
		if index, err := strconv.Atoi(key); err == nil {
			value = value.([]any)[index]
		} else {
			value = value.(map[string]any)[key]
		}
	}
	return value
}

func remember(ts *testscript.TestScript, _ bool, args []string) {
	ts.Setenv(args[0], strconv.FormatFloat(lookUp(ts, args[1]).(float64), 'g', -1, 64))
}

func near(ts *testscript.TestScript, _ bool, args []string) {
	value := lookUp(ts, args[0])
	figure := func(s string) float64 {
		exact, ok := new(big.Rat).SetString(s)
		if !ok {
			ts.Fatalf("%s is no number", s)
		}
		x, _ := exact.Float64()
		return x
	}
	want, tolerance := figure(args[1]), figure(append(args, "1e-9")[2])
	if got, ok := value.(float64); !ok || math.Abs(got-want) > tolerance {
		ts.Fatalf("%s is %v, want %v within %v", args[0], value, want, tolerance)
	}
}

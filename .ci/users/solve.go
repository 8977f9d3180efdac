// A user's module: it solves a game, and prints its welfare.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/hindsight/hindsight"
	"github.com/hindsight/hindsight/gamefile"
)

func main() {
	source, err := gamefile.Open(context.Background(), os.Args[1], gamefile.Options{})
	if err != nil {
		log.Fatal(err)
	}
	result, err := hindsight.Solve(context.Background(), source.Game, hindsight.Options{Concept: hindsight.CE, Select: hindsight.Welfare})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.17g\n", result.Welfare)
}

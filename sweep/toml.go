package sweep

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/text"
)

// maxSpecBytes is the limit on the size of a spec file.
const maxSpecBytes = 8 << 20

// ReadSpec reads a TOML spec. Relative paths in it start at the file's folder.
func ReadSpec(path string) (Spec, error) {
	file, err := os.Open(path)
	if err != nil {
		return Spec{}, fault.Input("%w", err)
	}
	defer file.Close()
	spec, err := ParseSpec(path, file)
	if info, _ := file.Stat(); info != nil && info.Mode().IsRegular() { // a pipe lies in no folder
		spec.Base = filepath.Dir(path)
	}
	return spec, err
}

// ParseSpec reads a TOML spec from r. Its name is for messages.
func ParseSpec(name string, r io.Reader) (Spec, error) {
	document, err := io.ReadAll(io.LimitReader(text.Decode(r), maxSpecBytes+1))
	if err != nil {
		return Spec{}, fault.Input("%w", err)
	}
	if len(document) > maxSpecBytes {
		return Spec{}, fault.Input("%s is larger than the limit of %d bytes for a spec", name, maxSpecBytes)
	}
	var values map[string]any
	if err := toml.Unmarshal(document, &values); err != nil {
		return Spec{}, syntaxError(name, document, err)
	}
	spec := Spec{origin: origin{path: name}}
	if err := spec.origin.locate(document); err != nil {
		return Spec{}, err
	}
	setters := spec.setters()
	keys := slices.SortedFunc(maps.Keys(values), func(a, b string) int {
		return cmp.Or(spec.origin.lines[a]-spec.origin.lines[b], strings.Compare(a, b))
	})
	for _, key := range keys {
		set, known := setters[key]
		if !known {
			return Spec{}, spec.origin.errorf(key, "unknown key; choose from %s, or put a generator's own under [parameters]",
				strings.Join(slices.Sorted(maps.Keys(setters)), ", "))
		}
		if err := set(values[key]); errors.Is(err, fault.ErrInput) {
			return Spec{}, err
		} else if err != nil {
			return Spec{}, spec.origin.errorf(key, "%w", err)
		}
	}
	return spec, nil
}

// syntaxError quotes the line, where curly quotes or a stray character then show.
func syntaxError(name string, document []byte, err error) error {
	problem := text.Printable(strings.TrimPrefix(err.Error(), "toml: "))
	located, ok := errors.AsType[*toml.DecodeError](err)
	if !ok {
		return fault.Input("%s: %s", name, problem)
	}
	line, _ := located.Position()
	lines := strings.Split(string(document), "\n")
	written := strings.TrimSpace(lines[min(line, len(lines))-1])
	return fault.Input("%s: line %d: %s is not TOML: %s", name, line, text.Quote(written), problem)
}

// locate finds the line of every key and table in a valid document.
func (o *origin) locate(document []byte) error {
	o.lines = map[string]int{}
	table, line, counted := "", 1, 0
	var parser unstable.Parser
	for parser.Reset(document); parser.NextExpression(); {
		expression := parser.Expression()
		assigns, path := expression.Kind == unstable.KeyValue, ""
		if assigns {
			path = table
		}
		for parts := expression.Key(); strings.Count(path, ".") < 2 && parts.Next(); { // no key of a spec lies deeper
			offset := int(parts.Node().Raw.Offset)
			line, counted = line+bytes.Count(document[counted:offset], []byte("\n")), offset
			path += string(parts.Node().Data)
			o.lines[path] = cmp.Or(o.lines[path], line)
			path += "."
		}
		if !assigns {
			table = path
		} else if key := strings.TrimSuffix(path, "."); slices.Contains([]string{"rounds", "starts", "game_seeds"}, key) {
			if grouped := findGrouped(expression.Value()); grouped != "" {
				return o.errorf(key, "%s may mean units or thousands; write it without the point", grouped)
			}
		}
	}
	return nil
}

var thousands = regexp.MustCompile(`^\d+\.\d{3}$`)

// findGrouped finds a number such as 10.000, which TOML would take for ten.
func findGrouped(value *unstable.Node) (found string) {
	if value.Kind == unstable.Float {
		return string(thousands.Find(value.Data))
	}
	for items := value.Children(); found == "" && items.Next(); {
		found = findGrouped(items.Node())
	}
	return found
}

func (s *Spec) setters() map[string]func(any) error {
	return map[string]func(any) error{
		"games":      into(&s.Games, listOf(word)),
		"parameters": s.setParameters,
		"game_seeds": into(&s.GameSeeds, count),
		"learners":   into(&s.Learners, listOf(word)),
		"eta":        into(&s.Eta, listOf(step)),
		"starts":     into(&s.Starts, count),
		"rounds":     into(&s.Rounds, listOf(count)),
		"eps":        into(&s.Eps, positive),
		"seed":       into(&s.Seed, seed),
		"trace":      into(&s.Trace, truth),
		"precision":  into(&s.Precision, count),
		"costs":      into(&s.Costs, truth),
		"format":     into(&s.Format, word),
		"average":    into(&s.Average, truth),
		"fill":       func(value any) error { s.Fill = new(number(value)); return nil },
		"layout":     into(&s.Layout, word),
		"separator":  into(&s.Separator, word),
		"decimal":    into(&s.Decimal, word),
		"header":     into(&s.Header, word),
	}
}

func (s *Spec) setParameters(value any) error {
	table, ok := value.(map[string]any)
	if !ok {
		return unexpected(value, "a table, begun by the line [parameters]")
	}
	s.Parameters = map[string][]string{}
	for _, name := range slices.Sorted(maps.Keys(table)) {
		values, err := listOf(setting)(table[name])
		if _, misplaced := s.setters()[name]; misplaced {
			err = errors.New("this key belongs above the line [parameters]")
		}
		if err != nil {
			return s.origin.errorf("parameters."+name, "%w", err)
		}
		s.Parameters[name] = values
	}
	return nil
}

func into[T any](field *T, convert func(any) (T, error)) func(any) error {
	return func(value any) (err error) {
		*field, err = convert(value)
		return err
	}
}

// listOf takes a lone value for a list of one.
func listOf[T any](convert func(any) (T, error)) func(any) ([]T, error) {
	return func(value any) (list []T, err error) {
		values, ok := value.([]any)
		if !ok {
			values = []any{value}
		}
		if len(values) == 0 {
			return nil, errors.New("the list is empty")
		}
		list = make([]T, len(values))
		for i := 0; i < len(values) && err == nil; i++ {
			list[i], err = convert(values[i])
		}
		return list, err
	}
}

func unexpected(value any, wanted string) error {
	found := text.Quote(fmt.Sprint(value))
	switch value.(type) {
	case []any:
		found = "a list"
	case map[string]any:
		found = "a table"
	case int64, float64, bool:
		found = fmt.Sprint(value)
	}
	return fmt.Errorf("expected %s, found %s", wanted, found)
}

func word(value any) (string, error) {
	if s, _ := value.(string); strings.TrimSpace(s) != "" {
		return strings.TrimSpace(s), nil
	}
	return "", unexpected(value, "a name in quotes")
}

func truth(value any) (bool, error) {
	if b, ok := value.(bool); ok {
		return b, nil
	}
	return false, unexpected(value, "true or false")
}

// number also reads text, since TOML has no other way to write a fraction.
func number(value any) float64 {
	switch v := value.(type) {
	case int64:
		return float64(v)
	case float64:
		return v
	case string:
		if x, err := text.Number([]byte(strings.TrimSpace(v))); err == nil {
			return x
		}
	}
	return math.NaN()
}

func positive(value any) (float64, error) {
	if x := number(value); x > 0 && !math.IsInf(x, 0) {
		return x, nil
	}
	return 0, unexpected(value, "a positive number")
}

// count takes 1e6 too.
func count(value any) (int, error) {
	s, _ := value.(string)
	if x := number(value); x >= 1 && x <= maxRounds && x == math.Trunc(x) && !strings.Contains(s, ".") {
		return int(x), nil
	}
	return 0, unexpected(value, "a whole number from 1 to 1e15")
}

func seed(value any) (uint64, error) {
	if n, ok := value.(int64); ok && n >= 0 {
		return uint64(n), nil
	}
	return 0, unexpected(value, "a whole number from 0")
}

func step(value any) ([]float64, error) {
	if name, _ := value.(string); strings.EqualFold(name, "default") {
		return nil, nil
	}
	return listOf(positive)(value)
}

func setting(value any) (string, error) {
	switch v := value.(type) {
	case int64:
		return strconv.FormatInt(v, 10), nil
	case float64:
		return formatNumber(v), nil
	case bool:
		return strconv.FormatBool(v), nil
	case string:
		if !strings.ContainsAny(v, ",=") {
			return word(v)
		}
	}
	return "", unexpected(value, "a number or one word")
}

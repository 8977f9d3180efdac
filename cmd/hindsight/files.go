package main

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hindsight/hindsight/internal/fault"
	"github.com/hindsight/hindsight/internal/safefile"
)

// Annotations tell checkOutputs which flags and arguments name files.
const (
	reads  = "reads"
	writes = "writes" // on a command: its last argument is an output
)

// inputFlag adds a flag that names a file to read, which no output may then overwrite.
func inputFlag(flags *pflag.FlagSet, path *string, name, usage string) {
	flags.StringVar(path, name, *path, usage)
	must(flags.SetAnnotation(name, reads, nil))
}

// outputFlag adds a flag that names a file to write, with one of the extensions if any are given.
func outputFlag(flags *pflag.FlagSet, path *string, name, shorthand, usage string, extensions ...string) {
	flags.StringVarP(path, name, shorthand, *path, usage)
	must(flags.SetAnnotation(name, writes, extensions))
}

// checkOutputs refuses, before any work, an output that cannot be written or
// that would take the place of an input or of another output.
func checkOutputs(cmd *cobra.Command, args []string) (err error) {
	inputs, outputs := slices.Clone(args), []string(nil)
	if _, ok := cmd.Annotations[writes]; ok {
		inputs, outputs = inputs[:len(args)-1], []string{args[len(args)-1]}
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		path := flag.Value.String()
		if _, ok := flag.Annotations[reads]; ok {
			inputs = append(inputs, path)
		}
		extensions, ok := flag.Annotations[writes]
		if !ok || (path == "" && !flag.Changed) {
			return
		}
		outputs = append(outputs, path)
		if len(extensions) > 0 && !hasExtension(path, extensions) {
			err = fault.Input("--%s %s: the name must end in %s", flag.Name, path, alternatives(extensions))
		}
	})
	if err != nil {
		return err
	}
	for i, output := range outputs {
		if output == "" {
			return fault.Input("the name of an output file is empty")
		}
		if slices.ContainsFunc(outputs[:i], func(other string) bool { return place(other) == place(output) }) {
			return fault.Input("%s is named for two outputs", output)
		}
		if err := safefile.Check(output, inputs...); err != nil {
			return err
		}
	}
	return nil
}

func hasExtension(path string, extensions []string) bool {
	return slices.ContainsFunc(extensions, func(e string) bool { return strings.HasSuffix(strings.ToLower(path), e) })
}

// extensionsOf lists the endings of files in these formats, plain and then compressed.
func extensionsOf(formats []string) (extensions []string) {
	for _, compression := range []string{"", ".gz"} {
		for _, format := range formats {
			extensions = append(extensions, "."+format+compression)
		}
	}
	return extensions
}

// place is the same for the usual spellings of one path, whether or not the file exists.
func place(path string) string {
	path, _ = filepath.Abs(path)
	folder, _ := filepath.EvalSymlinks(filepath.Dir(path))
	return filepath.Join(folder, filepath.Base(path))
}

// alternatives writes "a, b or c".
func alternatives(words []string) string {
	last := len(words) - 1
	if last == 0 {
		return words[0]
	}
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

package main

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const unencoded = "WORD $0x00000000 // "

var wordLine = regexp.MustCompile(`WORD \$0x[0-9a-f]{8} // (.*)`)

// saveEncoded writes source with its words filled in. Encoding is slow, so
// instructions that the file at path already has keep their words: delete it to start afresh.
func saveEncoded(path, source string) {
	lines := map[string]string{}
	learn := func(text []byte) {
		for _, match := range wordLine.FindAllStringSubmatch(string(text), -1) {
			lines[match[1]] = match[0]
		}
	}
	if old, err := os.ReadFile(path); err == nil {
		learn(old)
	}
	var missing strings.Builder
	for _, match := range wordLine.FindAllStringSubmatch(source, -1) {
		if lines[match[1]] == "" {
			lines[match[1]] = match[0]
			missing.WriteString("\t" + match[0] + "\n")
		}
	}
	if missing.Len() > 0 {
		learn(encode(missing.String()))
	}
	source = wordLine.ReplaceAllStringFunc(source, func(line string) string { return lines[line[len(unencoded):]] })
	if strings.Contains(source, unencoded) {
		log.Panic("some NEON instructions were not encoded")
	}
	check(os.WriteFile(path, []byte(source), 0o644))
}

// encode runs asm2plan9s. Only an arm64 build of it can encode NEON, with whatever `as` is on its path.
func encode(lines string) []byte {
	dir := must(os.MkdirTemp("", "neon"))
	defer func() { check(os.RemoveAll(dir)) }()
	tool, file := filepath.Join(dir, "asm2plan9s"), filepath.Join(dir, "words.s")
	check(os.Symlink(must(exec.LookPath("aarch64-linux-gnu-as")), filepath.Join(dir, "as")))
	check(os.WriteFile(file, []byte(lines), 0o644))
	run("GOARCH=arm64", "go", "build", "-o", tool, "github.com/minio/asm2plan9s")
	run("PATH="+dir, "qemu-aarch64", tool, file)
	return must(os.ReadFile(file))
}

func run(setting, program string, args ...string) {
	command := exec.Command(program, args...)
	command.Env, command.Stderr = append(os.Environ(), setting), os.Stderr
	check(command.Run())
}

package output

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// Stdout is the name of standard output.
const Stdout = "-"

// Format returns the extension that says how to encode a file, in lower case. Standard output is PNG.
func Format(name string) string {
	if name == Stdout {
		return ".png"
	}
	return strings.ToLower(filepath.Ext(name))
}

// A Subject is what tells one picture of a run from the others, and so what its files are named after.
type Subject struct {
	// Source is the path, with slashes, of a model or of a calibrated camera's picture.
	Source  string
	View    string
	Variant string
	Frame   int
}

// VariantWord in an output's name asks for a picture of each material variant.
const VariantWord = "{variant}"

// words says what each {word} in a pattern stands for. Text from a file must be made [harmless].
var words = map[string]func(Subject) string{
	"{name}":    func(s Subject) string { return filepath.Base(filepath.Join(s.parts()...)) },
	"{path}":    func(s Subject) string { return filepath.Join(s.parts()...) },
	"{ext}":     func(s Subject) string { return harmless(strings.TrimPrefix(path.Ext(s.Source), ".")) },
	"{view}":    func(s Subject) string { return cmp.Or(s.View, "default") },
	VariantWord: func(s Subject) string { return harmless(control.ReplaceAllString(cmp.Or(s.Variant, "default"), "_")) },
}

// parts returns the folders of the source, and then its name without the extension.
func (s Subject) parts() []string {
	parts := strings.Split(strings.TrimSuffix(s.Source, path.Ext(s.Source)), "/")
	for i, part := range parts {
		parts[i] = harmless(part)
	}
	return parts
}

// harmless marks text that would mean something else in a path, such as ".." or "a/b".
func harmless(name string) string {
	name = strings.ReplaceAll(filepath.ToSlash(name), "/", "_")
	if strings.Trim(name, ". ") == "" || !filepath.IsLocal(name) {
		return "_" + strings.ReplaceAll(name, ":", "_")
	}
	return name
}

var (
	// counter matches %d, %03d and the like. Any other percent sign is part of the name.
	counter = regexp.MustCompile(`%(0\d)?d`)
	word    = regexp.MustCompile(`\{\w+\}`)
	// control matches what would end a name, split it into lines, or command a terminal.
	control = regexp.MustCompile(`\p{Cc}`)
	// touching matches a counter that has only digits, or nothing, between it and a word.
	touching = regexp.MustCompile(`\}\d*%(0\d)?d|%(0\d)?d\d*\{`)
)

// CheckWords refuses a pattern that has a {word} that stands for nothing.
func CheckWords(pattern string) error {
	for _, w := range Placeholders(pattern) {
		if words[w] == nil {
			return fmt.Errorf("%s stands for nothing: choose from %s", w, strings.Join(slices.Sorted(maps.Keys(words)), ", "))
		}
	}
	return nil
}

// Placeholders returns the {word}s of a pattern.
func Placeholders(pattern string) []string { return word.FindAllString(pattern, -1) }

// HoldsSequence reports whether many frames can go to a name. On standard output they follow one another.
func HoldsSequence(name string) bool {
	return name == Stdout || Format(name) == ".gif" || counter.MatchString(filepath.Base(name))
}

// Blurs reports whether a frame's number can run into a word: frame 10 of a and frame 0 of a1 are both a10.
func Blurs(pattern string) bool { return touching.MatchString(filepath.Base(pattern)) }

// Name fills in a pattern that has passed [CheckWords]. What comes from the subject is never read as a
// pattern, or as a way to another folder.
func Name(pattern string, s Subject) string {
	dir, base := filepath.Split(pattern)
	base = counter.ReplaceAllStringFunc(base, func(verb string) string { return fmt.Sprintf(verb, s.Frame) })
	return word.ReplaceAllStringFunc(dir+base, func(w string) string { return words[w](s) })
}

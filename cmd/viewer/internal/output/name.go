package output

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
)

// Format returns the extension that says how to encode a file, in lower case. Standard output is PNG.
func Format(name string) string {
	if name == "-" {
		return ".png"
	}
	return strings.ToLower(filepath.Ext(name))
}

// counter matches %d, %03d and the like. Any other percent sign is part of the name.
var counter = regexp.MustCompile(`%(0\d)?d`)

// Numbered returns the name of one frame's file.
func Numbered(name string, frame int) string {
	dir, base := filepath.Split(name)
	return dir + counter.ReplaceAllStringFunc(base, func(verb string) string { return fmt.Sprintf(verb, frame) })
}

// HoldsSequence reports whether many frames can go to a name. On standard output they follow one another.
func HoldsSequence(name string) bool {
	return name == "-" || Format(name) == ".gif" || counter.MatchString(filepath.Base(name))
}

package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"path"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	maxPath   = 4096 // bytes
	maxSuffix = 4    // how many of a foreign path's last parts are tried
)

var (
	errURL = errors.New("it is a URL, and nothing is fetched from one")

	// A scheme has two letters or more: one is a Windows drive.
	urlStart   = regexp.MustCompile(`^[a-zA-Z][a-zA-Z0-9+.-]+://`)
	driveStart = regexp.MustCompile(`^/?[a-zA-Z]:`)
)

// Find returns the name of the file that the file named from refers to as ref. It forgives what
// exporters write: backslashes, percent escapes, the wrong letter case, and a path from another
// computer, whose last parts it looks for beside from and in a "textures" folder there or next to its folder.
func (s *Source) Find(from, ref string) (string, error) { return s.find(from, ref, func(string) {}) }

// Mention notes that the file named from refers to ref, and returns what [Source.Find] would, or "".
func (s *Source) Mention(from, ref string) string {
	found, _ := s.find(from, ref, func(name string) { s.named[name] = true })
	if found != "" {
		s.named[found] = true
	}
	return found
}

// Mentioned returns the files that [Source.Mention] found, and the places where it looked in vain.
func (s *Source) Mentioned() []string { return slices.Sorted(maps.Keys(s.named)) }

func (s *Source) find(from, ref string, tried func(name string)) (string, error) {
	if len(ref) > maxPath {
		return "", errors.New("the path is too long")
	}
	ref = strings.TrimPrefix(ref, "file://")
	if urlStart.MatchString(ref) {
		return "", errURL
	}
	dir := path.Dir(from)
	if from == "" && s.folder.fence != nil {
		dir = s.folder.fence.base
	}
	var first error
	for _, name := range candidates(dir, ref, s.folder.host) {
		if err := s.Err(); err != nil {
			return "", err
		}
		tried(name)
		if first != nil { // only the first error is told, so the fence need not explain a guess that is not there
			if _, _, err := s.folder.walk(name, true); err != nil {
				continue
			}
		}
		found, _, err := s.folder.resolve(name, true)
		if err == nil {
			return found, nil
		}
		first = cmp.Or(first, err)
	}
	if decoded, _ := url.PathUnescape(ref); !isUTF8(ref) || !isUTF8(decoded) {
		return "", fmt.Errorf("%w, and its name is not UTF-8: %s", cmp.Or(first, fs.ErrNotExist), saveAsUTF8)
	}
	return "", cmp.Or(first, fs.ErrNotExist)
}

// Nothing in a file says which code page it is in, so none is guessed.
const saveAsUTF8 = "save the file that holds the name as UTF-8"

// isUTF8 also objects to U+FFFD, which a JSON decoder leaves in place of other encodings' bytes.
func isUTF8(name string) bool { return !strings.ContainsRune(name, utf8.RuneError) }

// CheckName warns of the first name that is in an encoding other than UTF-8.
func (s *Source) CheckName(name string) {
	if !s.warnedOfEncoding && !isUTF8(name) {
		s.warnedOfEncoding = true
		s.Warn("the name %q is not UTF-8: %s", name, saveAsUTF8)
	}
}

// Size returns the size of the file of exactly this name, or 0 if there is none.
func (s *Source) Size(name string) int64 {
	_, info, err := s.folder.resolve(name, false)
	if err != nil {
		return 0
	}
	return info.Size()
}

// candidates lists the names that ref may mean, the likeliest first.
func candidates(dir, ref string, host bool) []string {
	spellings := []string{ref}
	if decoded, err := url.PathUnescape(ref); err == nil && decoded != ref {
		spellings = []string{decoded, ref}
	}
	var names, guesses []string
	for _, ref := range spellings {
		ref = strings.ReplaceAll(ref, `\`, "/")
		switch drive := driveStart.MatchString(ref); {
		case strings.HasPrefix(ref, "//"):
			// On Windows this names another computer. Blender means the model's folder.
			names = append(names, path.Join(dir, ref))
		case !drive && !path.IsAbs(ref):
			names = append(names, path.Join(dir, ref))
		case host && drive && runtime.GOOS == "windows":
			names = append(names, path.Clean(strings.TrimPrefix(ref, "/")))
		case host && !drive:
			names = append(names, path.Clean(ref))
		}
		parts := strings.Split(path.Clean("/"+driveStart.ReplaceAllString(ref, "")), "/")[1:]
		for n := min(len(parts), maxSuffix); n > 0; n-- {
			guesses = append(guesses, path.Join(dir, path.Join(parts[len(parts)-n:]...)))
		}
		guesses = append(guesses, path.Join(dir, "textures", parts[len(parts)-1]))
		if host { // as in Sketchfab's downloads, whose model is in a folder of its own
			guesses = append(guesses, path.Join(dir, "../textures", parts[len(parts)-1]))
		}
	}
	return slices.Compact(append(names, guesses...))
}

package gltf

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/source"
)

// What decoding may allocate for one JSON object, and for any other value.
const objectBytes, valueBytes = 400, 16

// A scanner makes one quick pass over the JSON before it is decoded. It holds the text to the
// limits while nothing is allocated yet, and writes a copy that suits the document types:
//
//   - An integer written 2.0 becomes 2.
//   - No array holds null, which would read as a nil pointer or as index 0.
//   - What is never read becomes null, and all that follows the document is dropped.
//   - So do the extras of nodes, meshes and scenes, which the scanner holds.
//   - Long data URIs stay where they are, and the copy has their numbers.
//   - Extensions' names are in lower case, which hides them from the decoders that a program may
//     have registered with the gltf package.
//
// It leaves the checking of syntax to the decoder, and keeps line breaks for its messages.
type scanner struct {
	src *source.Source
	out []byte

	uris       [][]byte
	extras     cache[item, []byte]
	extensions []string // as they occur, up to maxExtensions
	open       []scope
	key        []byte // of the value that comes next
	dropped    int    // the depth at which the value being dropped began, or 0
	dropStart  []byte // the text from there on
	nodes      int64
	memory     int64
}

// A scope is an object or an array that has not closed yet.
type scope struct {
	key   []byte
	array bool
	index int // of the value that is being read
}

// heldURI starts the number of a data URI that the scanner holds. No real URI has a NUL.
const heldURI = "\x00"

func (s *scanner) scan(text []byte) {
	if !bytes.HasPrefix(bytes.TrimLeft(text, " \t\r\n"), []byte("{")) {
		fail.With("it is neither a GLB file nor glTF's JSON")
	}
	for count, closed := 0, false; !closed; count++ {
		if len(text) == 0 {
			fail.With("the file is cut short inside its JSON")
		}
		token, depth := text[:tokenLength(text)], s.dropped
		if depth == 0 {
			s.dropStart = text
		}
		text = text[len(token):]
		s.token(token, text)
		if depth > 0 && s.dropped == 0 {
			s.holdExtras(s.dropStart[:len(s.dropStart)-len(text)])
		}
		closed = len(s.open) == 0 && (token[0] == '}' || token[0] == ']')
		if closed || count%(1<<14) == 0 {
			s.src.Reserve(s.memory)
			s.memory = 0
		}
	}
}

// holdExtras keeps a value that was dropped, if it is a member of a node, a mesh or a scene. Their
// extras are the only such members.
func (s *scanner) holdExtras(text []byte) {
	if len(s.open) != 3 {
		return
	}
	if list := string(bytes.Trim(s.open[1].key, `"`)); list == "nodes" || list == "meshes" || list == "scenes" {
		s.extras.set(item{list, s.open[1].index}, text)
	}
}

// tokenLength measures the string, number, word or other byte that text starts with.
func tokenLength(text []byte) int {
	n := 1
	if text[0] != '"' {
		for inWord(text[0]) && n < len(text) && inWord(text[n]) {
			n++
		}
		return n
	}
	for {
		quote := bytes.IndexByte(text[n:], '"')
		if quote < 0 {
			return len(text)
		}
		n += quote + 1
		if backslashes := n - 1 - len(bytes.TrimRight(text[:n-1], `\`)); backslashes%2 == 0 {
			return n
		}
	}
}

func inWord(c byte) bool {
	return c >= '0' && c <= '9' || c|0x20 >= 'a' && c|0x20 <= 'z' || c == '.' || c == '-' || c == '+'
}

func (s *scanner) token(token, rest []byte) {
	dropping := s.dropped > 0
	switch c := token[0]; {
	case c == ' ' || c == '\t' || c == '\r':
		if len(s.out) == 0 || !inWord(s.out[len(s.out)-1]) {
			return
		}
	case c == '\n':
		dropping = false
	case c == '{' || c == '[':
		s.enter(c == '[')
		if !dropping && s.dropped > 0 {
			token = []byte("null")
		}
	case c == '}' || c == ']':
		if len(s.open) == s.dropped {
			s.dropped = 0
		}
		s.open, s.key = s.open[:len(s.open)-1], nil
	case dropping:
	case c == '"':
		token = s.text(token, rest)
	case c == ',':
		s.key = nil
		s.open[len(s.open)-1].index++
		s.memory += valueBytes
	case c == 'n' && s.open[len(s.open)-1].array:
		fail.With("line %d: the list %s holds null", line(s.out), s.open[len(s.open)-1].key)
	case inWord(c) && bytes.ContainsAny(token, ".eE"):
		if v, err := strconv.ParseFloat(string(token), 64); err == nil && v == math.Trunc(v) && math.Abs(v) < 1<<53 {
			token = strconv.AppendInt(nil, int64(v), 10)
		}
	}
	if !dropping {
		s.out = append(s.out, token...)
	}
}

func (s *scanner) enter(array bool) {
	s.open = append(s.open, scope{key: s.key, array: array})
	if s.dropped == 0 && s.isUnread() {
		s.dropped = len(s.open)
	}
	s.key = nil
	if s.dropped == 0 && !array {
		s.memory += objectBytes
	}
	if len(s.open) == 3 && string(s.open[1].key) == `"nodes"` {
		s.nodes++
	}
	fail.On(s.src.Limits.CheckNesting(int64(len(s.open))), s.src.Limits.CheckNodes(s.nodes))
}

// isUnread reports whether the value that has just opened is of no use, so that it may hold anything.
// An accessor's bounds are such: exporters write null or Infinity there for a mesh that is empty.
func (s *scanner) isUnread() bool {
	key, depth := string(bytes.Trim(s.key, `"`)), len(s.open)
	return key == "extras" ||
		depth == 4 && string(s.open[1].key) == `"accessors"` && (key == "min" || key == "max") ||
		depth > 2 && string(s.open[depth-2].key) == `"extensions"` && !isRead(key)
}

// text returns what to write for a string, which is in its quotes.
func (s *scanner) text(token, rest []byte) []byte {
	inner := bytes.Trim(token, `"`)
	if bytes.HasPrefix(bytes.TrimLeft(rest, " \t\r\n"), []byte(":")) {
		s.key = token
		if string(s.open[len(s.open)-1].key) == `"extensions"` {
			s.extensions = noteExtension(s.extensions, string(inner))
			return bytes.ToLower(token)
		}
	} else if string(s.key) == `"uri"` && isDataURI(inner) && bytes.IndexByte(inner, '\\') < 0 {
		s.uris = append(s.uris, inner)
		return fmt.Appendf(nil, `"\u0000%d"`, len(s.uris)-1)
	}
	return token
}

func isDataURI(uri []byte) bool { return len(uri) >= 5 && bytes.EqualFold(uri[:5], []byte("data:")) }

// line returns the number of the line on which text ends.
func line(text []byte) int { return 1 + bytes.Count(text, []byte("\n")) }

// extras returns the extras of an item as compact JSON, or nil. The scanner holds those that are an
// object or a list, and the document has decoded any other value.
func (l *loader) extras(of item, decoded any) json.RawMessage {
	return l.compactExtras.get(of, func(item) json.RawMessage {
		text := l.heldExtras[of]
		if decoded != nil {
			text, _ = json.Marshal(decoded) // it came from JSON
		}
		if text == nil {
			return nil
		}
		l.charge(int64(len(text)))
		var compact bytes.Buffer
		if json.Compact(&compact, text) != nil {
			l.src.Warn("some extras are not valid JSON, and are left out")
			return nil
		}
		return bytes.ToValidUTF8(compact.Bytes(), []byte("\uFFFD")) // as names are, or a saved file would not be JSON
	})
}

// targetNames returns the names of mesh i's morph targets, from where the specification suggests.
func (l *loader) targetNames(i int) []string {
	var extras struct{ TargetNames []string }
	if json.Unmarshal(l.heldExtras[item{"meshes", i}], &extras) != nil {
		return nil // extras may hold anything
	}
	l.charge(valueBytes * int64(len(extras.TargetNames)))
	return extras.TargetNames
}

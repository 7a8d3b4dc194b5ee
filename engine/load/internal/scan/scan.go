// Package scan reads the words and numbers of line-based model files, in constant memory however
// long the lines are.
package scan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/facet/facet/engine/load/internal/fail"
)

const (
	// MaxWord is the length in bytes of the longest word or name.
	MaxWord    = 16 << 10
	windowSize = 256 << 10
)

// Decode returns the text in r as UTF-8. Without a byte order mark, the bytes pass unchanged.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(bufio.NewReaderSize(r, 64<<10), unicode.BOMOverride(transform.Nop))
}

// Text is [Decode] for bytes in memory.
func Text(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what is not valid becomes U+FFFD
	return text
}

// A Scanner walks through text whose lines end in LF, CR or both. What it cannot read makes it fail.
// Slices that it returns last until the next call.
type Scanner struct {
	// Wavefront turns on the syntax of OBJ and MTL: # starts a comment, and a backslash at the end
	// of a line joins the next line to it.
	Wavefront bool

	reader *bufio.Reader
	window []byte // the reader's buffer
	at     int    // in window
	low    int    // past this place in window, a word might be cut short
	last   bool   // nothing follows window
	line   int
}

// New returns a Scanner at the start of the first line of r, which it passes through [Decode].
func New(r io.Reader) *Scanner {
	s := &Scanner{reader: bufio.NewReaderSize(Decode(r), windowSize), line: 1}
	s.slide()
	return s
}

// slide moves the window so that it starts at the current place.
func (s *Scanner) slide() {
	if s.last {
		return
	}
	_, _ = s.reader.Discard(s.at) // these bytes are buffered
	var err error
	s.window, err = s.reader.Peek(windowSize)
	s.at, s.low = 0, len(s.window)-MaxWord-1
	if errors.Is(err, io.EOF) {
		s.last, s.low = true, len(s.window)
	} else {
		fail.On(err)
	}
}

// Fail fails with an error that names the line.
func (s *Scanner) Fail(format string, args ...any) {
	fail.With("line %d: %w", s.line, fmt.Errorf(format, args...))
}

// Line returns the number of the current line, from 1.
func (s *Scanner) Line() int { return s.line }

func isBreak(c byte) bool { return c == '\n' || c == '\r' }

// Peek returns the next byte. The end of the text reads as a line feed.
func (s *Scanner) Peek() byte {
	if s.at < len(s.window) {
		return s.window[s.at]
	}
	return '\n'
}

// Accept steps over the next byte if it is c.
func (s *Scanner) Accept(c byte) bool {
	if s.at < len(s.window) && s.window[s.at] == c {
		s.at++
		return true
	}
	return false
}

// Text that was copied from a web page or a terminal brings these along.
const noBreakSpace, escape = "\u00a0", '\x1b'

var colorCode = regexp.MustCompile(`^\x1b\[[0-9;]*[mK]`)

func startsWithNoBreakSpace(text []byte) bool { return bytes.HasPrefix(text, []byte(noBreakSpace)) }

// More skips blanks, and reports whether the line has another word. Control characters are blanks,
// since files get padded with NUL and Ctrl-Z, and so are no-break spaces and a terminal's color codes.
func (s *Scanner) More() bool { return s.atNumber() || s.skipBlanks() }

// atNumber is the usual case of More, small enough to be inlined: a space at most, then a number.
func (s *Scanner) atNumber() bool {
	if s.at < s.low && s.window[s.at] == ' ' {
		s.at++
	}
	return s.at < s.low && s.window[s.at]-'-' <= '9'-'-'
}

func (s *Scanner) skipBlanks() bool {
	for {
		if s.at >= s.low {
			s.slide()
		}
		switch c := s.Peek(); {
		case c == ' ':
			s.at++
		case c == noBreakSpace[0] && startsWithNoBreakSpace(s.window[s.at:]):
			s.at += len(noBreakSpace)
		case c == escape:
			s.at += max(len(colorCode.Find(s.window[s.at:min(s.at+32, len(s.window))])), 1)
		case c > ' ' && c != '\\':
			return c != '#' || !s.Wavefront
		case isBreak(c):
			return false
		case c <= ' ':
			s.at++
		case !s.continued():
			return true
		}
	}
}

// continued steps over a backslash and the line's end, if nothing else is between them.
func (s *Scanner) continued() bool {
	after := bytes.TrimLeft(s.window[s.at+1:], " \t")
	if !s.Wavefront || len(after) > 0 && !isBreak(after[0]) {
		return false
	}
	s.SkipLine()
	return true
}

// SkipLine goes to the start of the next line.
func (s *Scanner) SkipLine() {
	for ; ; s.at++ {
		if s.at >= s.low {
			s.slide()
		}
		if isBreak(s.Peek()) {
			break
		}
	}
	if s.at < len(s.window) {
		s.line++
	}
	s.Accept('\r')
	s.Accept('\n')
}

// Next goes to the next word, on this line or a later one, and reports whether there is one.
func (s *Scanner) Next() bool {
	for !s.More() {
		if s.at == len(s.window) {
			return false
		}
		s.SkipLine()
	}
	return true
}

// Word returns the line's next word, which is empty if there is none.
func (s *Scanner) Word() []byte {
	if !s.More() {
		return nil
	}
	text := s.window[s.at:min(s.at+MaxWord, len(s.window))]
	n := 0
	for n < len(text) && text[n] > ' ' && (text[n] != noBreakSpace[0] || !startsWithNoBreakSpace(text[n:])) {
		n++
	}
	if n > 1 && text[n-1] == '\\' && s.Wavefront {
		n--
	}
	s.at += n
	return text[:n]
}

// Keyword returns the line's next word in lower case.
func (s *Scanner) Keyword() []byte {
	word := s.Word()
	for i, c := range word {
		if 'A' <= c && c <= 'Z' {
			word[i] = c + 'a' - 'A'
		}
	}
	return word
}

// Rest returns the rest of the line without outer blanks, cut to [MaxWord] bytes. Names may hold
// spaces and #, so it keeps what looks like a comment.
func (s *Scanner) Rest() string {
	var text []byte
	for s.More(); len(text) < MaxWord && !isBreak(s.Peek()); {
		c := s.Peek()
		if c == '\\' && s.continued() {
			s.More()
			text = append(bytes.TrimRight(text, " \t"), ' ')
			continue
		}
		text = append(text, c)
		if s.at++; s.at >= s.low {
			s.slide()
		}
	}
	return string(bytes.TrimFunc(text, func(r rune) bool { return r <= ' ' }))
}

// Bytes returns the next n bytes of binary data, at most [MaxWord]. If fewer are left, it fails with
// [io.ErrUnexpectedEOF].
func (s *Scanner) Bytes(n int) []byte {
	data := s.Ahead(n)
	if len(data) < n {
		fail.On(io.ErrUnexpectedEOF)
	}
	s.at += n
	return data
}

// Ahead returns the next n bytes, or as many as are left, and stays where it is.
func (s *Scanner) Ahead(n int) []byte {
	if s.at+n > len(s.window) {
		s.slide()
	}
	return s.window[s.at:min(s.at+n, len(s.window))]
}

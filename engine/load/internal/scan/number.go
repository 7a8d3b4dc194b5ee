package scan

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// Microsoft's C library writes 1.#INF, -1.#IND00, 1.#QNAN and -nan(ind); glibc writes -nan.
var notFinite = regexp.MustCompile(`(?i)^[-+]?(1[.,]#(inf|ind|[qs]nan)|nan)`)

// powersOfTen are those that a float64 holds exactly.
var powersOfTen = [...]float64{
	1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11,
	1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
}

// digits appends the decimal digits at text[i:] to value, and returns where they end.
func digits(text []byte, i int, value uint64) (uint64, int) {
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		value = value*10 + uint64(text[i]-'0')
	}
	return value, i
}

// sign reads an optional sign at text[i], and returns where it ends.
func sign(text []byte, i int) (int64, int) {
	switch {
	case i < len(text) && text[i] == '-':
		return -1, i + 1
	case i < len(text) && text[i] == '+':
		return 1, i + 1
	}
	return 1, i
}

// shortDecimal returns the number that text starts with and its length, or else a length of 0.
//
// Most of a text model is short decimals, and with strconv alone it loads half as fast. Their digits
// and their power of ten are both exact in a float64, so one division rounds correctly (Clinger, "How
// to Read Floating Point Numbers Accurately"), in the same pass that finds the word's end.
func shortDecimal(text []byte) (value float64, length int) {
	factor, start := sign(text, 0)
	mantissa, end := digits(text, start, 0)
	count, scale := end-start, int64(0)
	if end < len(text) && text[end] == '.' {
		start = end + 1
		mantissa, end = digits(text, start, mantissa)
		count, scale = count+end-start, int64(end-start)
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		direction, start := sign(text, end+1)
		if exponent, after := digits(text, start, 0); after > start && after <= start+3 {
			scale, end = scale-direction*int64(exponent), after
		}
	}
	if count == 0 || count > 15 || scale < 0 || scale >= int64(len(powersOfTen)) || end < len(text) && text[end] > ' ' {
		return 0, 0
	}
	return float64(int64(mantissa)) * float64(factor) / powersOfTen[scale], end
}

// Float reads the line's next word as a number, correctly rounded.
func (s *Scanner) Float() float64 {
	s.More()
	if value, length := shortDecimal(s.window[s.at:]); length > 0 {
		s.at += length
		return value
	}
	word := s.Word()
	if i := bytes.IndexByte(word, '#'); i > 0 && s.Wavefront && !notFinite.Match(word) {
		s.at -= len(word) - i // a comment with no blank before it
		word = word[:i]
	}
	value, err := ParseFloat(word)
	if err != nil {
		s.Fail("%w", err)
	}
	return value
}

// ParseFloat reads a number as C libraries write it, which in many locales is with a decimal comma.
// They do not group thousands. A number that is too large is infinite.
func ParseFloat(word []byte) (float64, error) {
	if value, length := shortDecimal(word); length > 0 && length == len(word) {
		return value, nil
	}
	value, err := strconv.ParseFloat(strings.Replace(string(word), ",", ".", 1), 64)
	switch {
	case err == nil || errors.Is(err, strconv.ErrRange):
		return value, nil
	case notFinite.Match(word):
		return math.NaN(), nil
	}
	return 0, unexpected(word, "a number")
}

// Int reads a whole number that starts at the current place. A slash may follow it.
func (s *Scanner) Int() int64 {
	text := s.window[s.at:]
	factor, start := sign(text, 0)
	value, end := digits(text, start, 0)
	ended := end == len(text) || text[end] <= ' ' || text[end] == '/' || text[end] == '\\' || text[end] == '#' ||
		startsWithNoBreakSpace(text[end:])
	if end == start || end > start+18 || !ended {
		s.Fail("%w", unexpected(s.Word(), "a whole number"))
	}
	s.at += end
	return factor * int64(value)
}

func unexpected(word []byte, want string) error {
	if len(word) == 0 {
		return fmt.Errorf("%s is missing", want)
	}
	return fmt.Errorf("%.40q is not %s", word, want)
}

package threemf

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/model"
	"github.com/facet/facet/engine/load/internal/scan"
	"github.com/facet/facet/engine/load/internal/source"
)

// A tag starts or ends an element. Names are without their prefix, which files choose freely. It
// lasts until the next one is read.
type tag struct {
	name       []byte
	end        bool
	attributes []attribute
}

type attribute struct{ name, value []byte }

// is reports whether the tag starts an element of this name.
func (t *tag) is(name string) bool { return !t.end && string(t.name) == name }

func (t *tag) value(name string) []byte {
	for i := range t.attributes {
		if string(t.attributes[i].name) == name {
			return t.attributes[i].value
		}
	}
	return nil
}

func (t *tag) text(name string) string { return string(t.value(name)) }

func (t *tag) fail(name, format string, args ...any) {
	fail.With("%s of a <%s>: %w", name, t.name, fmt.Errorf(format, args...))
}

// number reads an attribute that must be there.
func (t *tag) number(name string) float64 {
	v, err := scan.ParseFloat(bytes.TrimSpace(t.value(name)))
	if err != nil {
		t.fail(name, "%w", err)
	}
	return v
}

// numbers reads a list, which is empty if the attribute is missing.
func (t *tag) numbers(name string) (list []float64) {
	for word := range bytes.FieldsSeq(t.value(name)) {
		v, err := scan.ParseFloat(word)
		if err != nil {
			t.fail(name, "%w", err)
		}
		list = append(list, v)
	}
	return list
}

// index reads an index or an ID. It is [model.None] if the attribute is missing or negative.
func (t *tag) index(name string) uint32 {
	if len(t.value(name)) == 0 {
		return model.None
	}
	return toIndex(t.number(name))
}

func toIndex(v float64) uint32 {
	if v >= 0 && v < model.None && v == math.Trunc(v) {
		return uint32(v)
	}
	return model.None
}

// readXML calls visit with each tag of a part.
func (l *loader) readXML(name string, visit func(*tag)) {
	f := l.archive.Open(name)
	defer f.Close()
	// The decoder takes a bufio.Reader as it is, so after a tag both are at the same place.
	m := &meter{src: l.src, reader: scan.Decode(f)}
	input := bufio.NewReaderSize(m, 16<<10)
	decoder := xml.NewDecoder(input)
	decoder.Strict = false // slicers have written file names without escaping their ampersands
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	var t tag
	for depth := 0; ; m.current = 0 {
		token, err := decoder.RawToken()
		switch e, broken := errors.AsType[*xml.SyntaxError](err); {
		case broken:
			fail.With("the XML is broken: %s", e.Msg) // its line leaves out what the decoder was spared
		case errors.Is(err, io.EOF) && depth > 0:
			fail.With("the XML is cut short")
		case errors.Is(err, io.EOF):
			return
		}
		switch token := fail.Or(token, err).(type) {
		case xml.StartElement:
			t, depth = tag{name: []byte(token.Name.Local), attributes: t.attributes[:0]}, depth+1
			for _, a := range token.Attr {
				t.attributes = append(t.attributes, attribute{[]byte(a.Name.Local), []byte(a.Value)})
			}
		case xml.EndElement:
			t, depth = tag{name: []byte(token.Name.Local), end: true, attributes: t.attributes[:0]}, depth-1
		default:
			continue
		}
		inList := t.is("vertices") || t.is("triangles") || t.end && isListItem(t.name)
		for more := true; more; more = inList && t.readListItem(input) {
			visit(&t)
			m.current = 0
		}
	}
}

// readXMLIfThere is readXML for a part that a package need not have.
func (l *loader) readXMLIfThere(name string, visit func(*tag)) {
	defer fail.In(name)
	if l.archive.Has(name) {
		l.readXML(name, visit)
	}
}

// A meter counts the longest token against the limit on memory, as the XML decoder holds it whole.
type meter struct {
	src              *source.Source
	reader           io.Reader
	current, longest int64
}

func (m *meter) Read(p []byte) (int, error) {
	const growth = 32 // from a tag of nothing but short attributes to its decoded form
	n, err := m.reader.Read(p)
	if m.current += int64(n); m.current > m.longest {
		m.src.Reserve(growth * (m.current - m.longest))
		m.longest = m.current
	}
	return n, err
}

func isListItem(name []byte) bool { return string(name) == "vertex" || string(name) == "triangle" }

// readListItem reads the next element if it is a plain, empty <vertex> or <triangle> that has been
// buffered whole, and reports whether it was. Those are nearly all of a file, and the XML decoder
// takes several times as long for them.
func (t *tag) readListItem(input *bufio.Reader) bool {
	buffered, _ := input.Peek(input.Buffered())
	rest, ok := bytes.CutPrefix(skipBlanks(buffered), []byte("<"))
	if t.name, rest = cutName(rest); !ok || !isListItem(t.name) {
		return false
	}
	t.end, t.attributes = false, t.attributes[:0]
	for {
		var a attribute
		if a.name, rest = cutName(skipBlanks(rest)); len(a.name) == 0 {
			break
		}
		if rest, ok = bytes.CutPrefix(rest, []byte(`="`)); !ok {
			return false
		}
		end := 0
		for end < len(rest) && rest[end] != '"' && rest[end] != '&' {
			end++
		}
		if end == len(rest) || rest[end] != '"' {
			return false
		}
		a.value, rest = rest[:end], rest[end+1:]
		t.attributes = append(t.attributes, a)
	}
	if rest, ok = bytes.CutPrefix(rest, []byte("/>")); ok {
		_, _ = input.Discard(len(buffered) - len(rest)) // these bytes are buffered
	}
	return ok
}

func skipBlanks(text []byte) []byte {
	for len(text) > 0 && text[0] <= ' ' {
		text = text[1:]
	}
	return text
}

// cutName takes a name off the text, and returns it without its prefix.
func cutName(text []byte) (name, rest []byte) {
	start, end := 0, 0
	for ; end < len(text) && (text[end] >= 'A' || text[end] >= '0' && text[end] <= ':'); end++ {
		if text[end] == ':' {
			start = end + 1
		}
	}
	return text[start:end], text[end:]
}

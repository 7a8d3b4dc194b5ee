package threemf

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"unicode/utf8"

	"github.com/orisano/gosax"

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
	attributes []gosax.Attribute
}

// is reports whether the tag starts an element of this name.
func (t *tag) is(name string) bool { return !t.end && string(t.name) == name }

func (t *tag) value(name string) []byte {
	for i := range t.attributes {
		if string(t.attributes[i].Key) == name {
			return t.attributes[i].Value
		}
	}
	return nil
}

func (t *tag) text(name string) string { return string(t.value(name)) }

func (t *tag) fail(name, format string, args ...any) {
	fail.With("%s of a <%s>: %w", name, t.name, fmt.Errorf(format, args...))
}

// number reads an attribute that must be there.
func (t *tag) number(name string) float64 { return t.parseNumber(name, bytes.TrimSpace(t.value(name))) }

// numbers reads a list, which is empty if the attribute is missing.
func (t *tag) numbers(name string) (list []float64) {
	for word := range bytes.FieldsSeq(t.value(name)) {
		list = append(list, t.parseNumber(name, word))
	}
	return list
}

func (t *tag) parseNumber(name string, word []byte) float64 {
	v, err := scan.ParseFloat(word)
	if err != nil {
		t.fail(name, "%w", err)
	}
	return v
}

// index reads an index or an ID. It is [model.None] if the attribute is missing or negative.
func (t *tag) index(name string) uint32 {
	if len(t.value(name)) == 0 {
		return model.None
	}
	return model.Index(t.number(name))
}

// readXML calls visit with each tag of a part. Nearly all of a model is tags, and encoding/xml takes
// several times as long for them.
func (l *loader) readXML(name string, visit func(*tag)) {
	f := l.archive.Open(name)
	defer f.Close()
	m := &meter{src: l.src, reader: scan.Decode(f)}
	events := gosax.NewReaderSize(m, 16<<10)
	events.EmitSelfClosingTag = true
	var t tag
	for depth := 0; ; m.current = 0 {
		event, err := events.Event()
		switch {
		case errors.Is(err, io.EOF), event.Type() == gosax.EventEOF && depth > 0:
			fail.With("the XML is cut short")
		case err != nil:
			fail.On(err)
		case event.Type() == gosax.EventEOF:
			return
		case event.Type() == gosax.EventStart:
			t.parse(event.Bytes)
			visit(&t)
			depth++
		case event.Type() == gosax.EventEnd:
			name, _ := gosax.Name(event.Bytes)
			t = tag{name: localName(name), end: true, attributes: t.attributes[:0]}
			visit(&t)
			depth--
		}
	}
}

// unquoted matches an attribute such as id=1, which is not XML but has only one meaning.
var unquoted = regexp.MustCompile(`^\s*([^\s=]+)\s*=\s*([\w:-]+)(?:\s|$)`)

// parse reads a start tag.
func (t *tag) parse(text []byte) {
	name, rest := gosax.Name(text)
	if len(name) == 0 || bytes.IndexByte(name, '<') >= 0 {
		fail.With("the XML is broken: %.40q is no tag", text)
	}
	if !utf8.Valid(text) {
		fail.With("the XML is broken: %.80q has invalid UTF-8", text)
	}
	*t = tag{name: localName(name), attributes: t.attributes[:0]}
	for len(rest) > 0 {
		a, after, err := gosax.NextAttribute(rest)
		if err != nil {
			bare := unquoted.FindSubmatch(rest)
			if bare == nil {
				fail.With("the XML is broken: %.80q: %w", text, err)
			}
			a, after = gosax.Attribute{Key: bare[1], Value: fmt.Appendf(nil, `"%s"`, bare[2])}, rest[len(bare[0]):]
		}
		if rest = after; len(a.Value) >= len(`""`) {
			t.attributes = append(t.attributes, gosax.Attribute{Key: localName(a.Key), Value: unescape(a.Value[1 : len(a.Value)-1])})
		}
	}
}

func localName(name []byte) []byte { return name[bytes.LastIndexByte(name, ':')+1:] }

// unescape leaves a value as it is if it must: slicers have written names with bare ampersands.
func unescape(value []byte) []byte {
	if slices.Contains(value, '&') {
		if plain, err := gosax.Unescape(bytes.Clone(value)); err == nil {
			return plain
		}
	}
	return value
}

// A meter counts the longest token against the limit on memory, as the XML reader holds it whole.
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

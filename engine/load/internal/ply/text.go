package ply

import (
	"io"

	"github.com/facet/facet/engine/load/internal/fail"
	"github.com/facet/facet/engine/load/internal/scan"
)

// A layout is how the rows of a text file lie on its lines. Nearly always each has its own. A line
// with too many or too few values may mean a wrong header, or a writer that breaks lines anywhere.
type layout uint8

const (
	undecided layout = iota // all lines so far have matched the header
	rowPerLine
	freeForm
)

// readTextRow is readRow for text.
func (r *reader) readTextRow(e *element) {
	if !r.text.Next() {
		fail.On(io.ErrUnexpectedEOF)
	}
	for i := range e.properties {
		if !r.text.More() && !r.continuesBelow() {
			r.fillIn(e, e.properties[i:])
			return
		}
		if p := &e.properties[i]; p.length.size == 0 {
			r.row.numbers[p.role] = r.text.Float()
		} else {
			r.readRow(e.properties[i : i+1])
		}
	}
	if r.text.More() && r.decideLayout(true) == rowPerLine {
		r.warnOfRows("more", "ignored")
		r.text.SkipLine()
	}
}

// continuesBelow goes on to the next line if an unfinished row does, and reports whether it did.
func (r *reader) continuesBelow() bool {
	if r.decideLayout(false) == rowPerLine {
		return false
	}
	if !r.text.Next() {
		fail.On(io.ErrUnexpectedEOF)
	}
	return true
}

// failShort stops at a line that ends before its row's geometry does.
func (r *reader) failShort() {
	if line := r.text.Line(); r.text.Next() {
		fail.With("line %d: the row has fewer values than the header says", line)
	}
	fail.On(io.ErrUnexpectedEOF)
}

// fillIn gives values to the properties that a short row lacks, unless they are its geometry.
func (r *reader) fillIn(e *element, lacking []property) {
	for _, p := range lacking {
		switch min(p.role, firstColumn) {
		case x, y, z, indices, vertex1, vertex2, firstColumn:
			r.failShort()
		case red, green, blue, alpha:
			if r.row.numbers[p.role] = 255; e.kinds[p.role].float {
				r.row.numbers[p.role] = 1
			}
		case faceUVs:
			r.row.uvs = r.row.uvs[:0]
		default:
			r.row.numbers[p.role] = 0
		}
	}
	r.warnOfRows("fewer", "left out")
}

func (r *reader) warnOfRows(amount, fate string) {
	if !r.warnedOfRows {
		r.source.Warn("rows have %s values than the header says, first on line %d: the rest is %s", amount, r.text.Line(), fate)
	}
	r.warnedOfRows = true
}

// decideLayout settles the layout at the first line that is too long, or else too short, by counting
// the file's lines. Rows that share lines leave fewer lines than rows, and rows that are wrapped more.
func (r *reader) decideLayout(tooLong bool) layout {
	if r.layout != undecided {
		return r.layout
	}
	spare := r.countLines()
	for _, e := range r.elements {
		if len(e.properties) > 0 {
			spare -= min(e.count, r.file.Size)
		}
	}
	if r.layout = rowPerLine; tooLong && spare < 0 || !tooLong && spare != 0 {
		r.layout = freeForm
	}
	return r.layout
}

// countLines returns how many lines after the header are not blank.
func (r *reader) countLines() (lines int64) {
	f := r.file.Reopen()
	defer f.Close()
	s := scan.New(f)
	for ; s.Next(); s.SkipLine() {
		if s.Line() > r.lastLine {
			lines++
		}
	}
	return lines
}

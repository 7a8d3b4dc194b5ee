package app

import (
	"fmt"
	"image/color"
	"math"
	"strings"

	"github.com/facet/facet/cmd/viewer/internal/hud"
	"github.com/facet/facet/cmd/viewer/internal/report"
	"github.com/facet/facet/math3d"
)

// A card is the rows that a tool shows in the side panel.
type card = []hud.Widget

// heading returns a card's first row, with a button that calls dismiss unless that is nil.
func heading(title string, dismiss func()) hud.Widget {
	parts := []hud.Widget{{Text: title, Color: hud.Accent, Bold: true, Stretch: true}}
	if dismiss != nil {
		parts = append(parts, hud.Widget{Icon: closeIcon, Color: hud.Dim, Click: dismiss})
	}
	return hud.Widget{Parts: parts}
}

// row returns a value beside its label.
func row(label, value string) hud.Widget {
	return hud.Widget{Parts: []hud.Widget{{Text: label, Color: hud.Dim, Width: 92}, {Text: brief(value, 80), Stretch: true}}}
}

func hint(text string) hud.Widget { return hud.Widget{Text: text, Color: hud.Dim} }

// button returns one that shares a row evenly with others.
func button(text string, on bool, click func()) hud.Widget {
	return hud.Widget{Text: text, On: on, Click: click, Centered: true, Filled: true, Stretch: true}
}

// slider returns one that runs from 0 to 1, and the value that it stands for.
func slider(share float32, value string, slide func(float32)) hud.Widget {
	return hud.Widget{Parts: []hud.Widget{{Share: &share, Slide: slide, Stretch: true}, {Text: value, Width: 68}}}
}

// wrap breaks a text into rows of at most width letters, between words where it can.
func wrap(text string, width int, paint color.NRGBA) (rows []hud.Widget) {
	for rest := []rune(brief(text, 600)); len(rest) > 0; {
		line := string(rest[:min(width, len(rest))])
		if space := strings.LastIndexByte(line, ' '); len(rest) > width && space > 0 {
			line = line[:space+1]
		}
		rows, rest = append(rows, hud.Widget{Text: strings.TrimSpace(line), Color: paint}), rest[len([]rune(line)):]
	}
	return rows
}

// brief makes text from a file fit to show, in at most so many letters.
func brief(s string, letters int) string {
	if r := []rune(report.Plain(s[:min(len(s), 4*letters+4)])); len(r) > letters {
		return string(r[:letters-1]) + "…"
	}
	return report.Plain(s)
}

// number writes five significant digits, or all that come before the point.
func number[T float32 | float64](x T) string {
	if size := max(x, -x); size >= 99999.5 && size < 1e9 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.5g", x+0) // adding zero drops the sign of -0
}

func fixed(x float32) string { return strings.Replace(fmt.Sprintf("%.3f", x), "-0.000", "0.000", 1) }

// triple writes a vector to the five digits of its largest part, which drops the others' rounding errors.
func triple(v math3d.Vec3) string {
	largest := max(v.Abs().X, v.Abs().Y, v.Abs().Z, 1e-30)
	unit := min(math.Pow(10, math.Floor(math.Log10(float64(largest)))-4), 1)
	rounded := func(x float32) string { return number(math.Round(float64(x)/unit) * unit) }
	return rounded(v.X) + ", " + rounded(v.Y) + ", " + rounded(v.Z)
}

func grouped(n int) string {
	if n < 1000 {
		return fmt.Sprint(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return grouped(n) + " " + noun
}

func dimensions(size math3d.Vec3) string {
	return number(size.X) + " × " + number(size.Y) + " × " + number(size.Z)
}

package draco

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func fixture(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// digests returns, for each fixture, the SHA-256 of what Draco's own decoder makes of it.
func digests(t testing.TB) (all map[string]string) {
	if err := json.Unmarshal(fixture(t, "digests.json"), &all); err != nil || len(all) == 0 {
		t.Fatal("no digests:", err)
	}
	return all
}

var errBudget = errors.New("over the budget")

func upTo(limit int64) Budget {
	return func(_, bytes int64) error {
		if limit -= bytes; limit < 0 {
			return errBudget
		}
		return nil
	}
}

func TestSameBitsAsDracosDecoder(t *testing.T) {
	for name, want := range digests(t) {
		m, err := Decode(t.Context(), fixture(t, name), upTo(8<<20))
		if err != nil {
			t.Fatal(name, err)
		}
		data, _ := binary.Append(nil, binary.LittleEndian, m.Indices)
		for id := range len(m.Attributes) {
			data, _ = binary.Append(data, binary.LittleEndian, m.Attributes[id].Values)
		}
		if got := sha256.Sum256(data); hex.EncodeToString(got[:]) != want {
			t.Errorf("%s decodes to other values", name)
		}
	}
}

// sequential is the header of a mesh with plain indices.
const sequential = "DRACO\x02\x02\x01\x00\x00\x00"

// Encoders write these two codings only when asked to, so the bytes are from the specification.
func TestCompressedIndicesAndPlainIntegers(t *testing.T) {
	const (
		counts    = "\x01\x03\x00"
		lengths   = "\x00\x04\x0b\x01\x40\x01\x00" // tagged: of four lengths, 3 is certain
		deltas    = "\xdc\x00"                     // +2, -1, -1
		attribute = "\x01\x01\x04\x03\x01\x00\x07\x01"
		values    = "\xfe\x00\x01" + "\x00\x03\x0a" // not predicted, not compressed, a byte each
	)
	m, err := Decode(t.Context(), []byte(sequential+counts+lengths+deltas+attribute+values), upTo(1<<20))
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(m.Indices, []uint32{2, 1, 0}) || !slices.Equal(m.Attributes[7].Values, []float32{0, -2, 5}) {
		t.Errorf("got %v and %v", m.Indices, m.Attributes[7])
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	const edgebreaker = "DRACO\x02\x02\x01\x01\x00\x00"
	for want, data := range map[string]string{
		`start with "DRACO"`:  "glTF\x02\x00\x00\x00\x00\x00\x00",
		"version 2.1":         "DRACO\x02\x01\x01\x01\x00\x00",
		"cloud of bitstream":  "DRACO\x02\x01\x00\x01\x00\x00",
		"index 3 is past":     sequential + "\x01\x03\x01\x00\x01\x03",
		"over the budget":     sequential + "\x80\x80\x80\x40",
		"of type 10":          sequential + "\x01\x03\x01\x00\x01\x02\x01\x01\x00\x0a\x03\x00\x00",
		"no edge to join":     edgebreaker + "\x00\x03\x01\x00\x01\x00\x00" + "\x01\x00" + "\x80\x01\x00",
		"cannot have 9 verti": edgebreaker + "\x00\x09\x01\x00\x01\x00",
	} {
		if _, err := Decode(t.Context(), []byte(data), upTo(1<<20)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want one with %q", err, want)
		}
	}
	whole := fixture(t, "level10-small.drc")
	for n := range len(whole) {
		if _, err := Decode(t.Context(), whole[:n], upTo(1<<20)); err == nil || !strings.Contains(err.Error(), "cut short") {
			t.Fatalf("with %d bytes, the error is %v", n, err)
		}
	}
}

func TestStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	calls := 0
	_, err := Decode(ctx, fixture(t, "level10.drc"), func(_, _ int64) error {
		if calls++; calls == 20 {
			cancel()
		}
		return nil
	})
	if cancel(); !errors.Is(err, context.Canceled) || calls != 20 {
		t.Errorf("got %v after %d steps", err, calls)
	}
}

// tryDecode holds whatever decodes to the promises of Mesh.
func tryDecode(t *testing.T, data []byte) {
	m, err := Decode(t.Context(), data, upTo(2<<20))
	if err != nil {
		return
	}
	if len(m.Indices)%3 != 0 || len(m.Indices) > 0 && int(slices.Max(m.Indices)) >= m.Points {
		t.Fatal("the indices do not fit the points")
	}
	for _, a := range m.Attributes {
		if len(a.Values) != m.Points*a.Components {
			t.Fatalf("%d numbers for %d points of %d", len(a.Values), m.Points, a.Components)
		}
	}
}

func TestDamagedFiles(t *testing.T) {
	for name := range digests(t) {
		whole, random := fixture(t, name), rand.New(rand.NewPCG(1, 2))
		for range 150 {
			data := slices.Clone(whole)
			data[random.IntN(1+random.IntN(len(data)))] ^= 1 << random.IntN(8) // mostly in the connectivity
			tryDecode(t, data)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for name := range digests(f) {
		f.Add(fixture(f, name))
	}
	f.Fuzz(tryDecode)
}

// BenchmarkDecode times the fixtures, or the .drc files in the folder that FACET_DRACO names.
func BenchmarkDecode(b *testing.B) {
	dir, ok := os.LookupEnv("FACET_DRACO")
	if !ok {
		dir = "testdata"
	}
	names, _ := filepath.Glob(filepath.Join(dir, "*.drc"))
	for _, name := range names {
		b.Run(filepath.Base(name), func(b *testing.B) {
			data, err := os.ReadFile(name)
			for err == nil && b.Loop() {
				_, err = Decode(b.Context(), data, upTo(1<<40))
			}
			if err != nil {
				b.Fatal(err)
			}
		})
	}
}

package main

import (
	"encoding/binary"
	"image/color"
	"math/rand/v2"
	"os"

	"github.com/facet/facet/math3d"
)

// writeSplats saves nine knots as half a million splats of many sizes, in no order.
func writeSplats(path string) error {
	type record struct {
		Center, Scale math3d.Vec3
		Color         color.NRGBA
		Rotation      uint32
	}
	random, records := rand.New(rand.NewPCG(1, 1)), make([]record, 500_000)
	for i := range records {
		u, v, size := random.Float64(), random.Float64(), 0.003+0.008*random.ExpFloat64()
		center := knot(vector(float64(i%3*4), 0, float64(i/3%3*4)), 1.2, 3, float64(i%9))(u, v)
		records[i] = record{center, vector(size, size/2, size/8), encode(vector(u, v, 0.5)), random.Uint32()}
		records[i].Color.A = uint8(20 + random.IntN(236))
	}
	data, err := binary.Append(nil, binary.LittleEndian, records)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

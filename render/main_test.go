package render_test

import (
	"testing"

	"github.com/facet/facet/internal/simd/simdtest"
)

func TestMain(m *testing.M) {
	simdtest.Main(m, ".", "internal/raster", "internal/shade", "internal/splat", "internal/texture")
}

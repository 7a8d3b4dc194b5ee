package trace_test

import (
	"testing"

	"github.com/facet/facet/internal/simd/simdtest"
)

func TestMain(m *testing.M) { simdtest.Main(m, ".") }

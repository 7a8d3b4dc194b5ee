package simdtest

import (
	"flag"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/facet/facet/internal/simd"
)

// These count the calls of EachLevel that are under way, and the guarded memory that is in use.
var comparing, guarding atomic.Int32

var plainBranch = regexp.MustCompile(`RunsPlain\("(.*)"\)`)

// Main runs a package's tests. A whole run of them fails unless each kernel in some folders has run
// within [EachLevel], in a test that has [Guarded] memory.
func Main(m *testing.M, folders ...string) {
	var ran sync.Map
	simd.Observer = func(kernel string) {
		if comparing.Load() > 0 && guarding.Load() > 0 {
			ran.LoadOrStore(kernel, true)
		}
	}
	if code := m.Run(); code != 0 || testing.Short() || len(simd.Supported()) == 1 || given("test.run") || given("test.list") {
		os.Exit(code)
	}
	var missed []string
	for _, folder := range folders {
		dispatchers, err := os.ReadFile(filepath.Join(folder, "kernels_gen_amd64.go"))
		if err != nil {
			log.Fatal(err)
		}
		for _, kernel := range plainBranch.FindAllStringSubmatch(string(dispatchers), -1) {
			if _, ok := ran.Load(kernel[1]); !ok {
				missed = append(missed, kernel[1])
			}
		}
	}
	if len(missed) > 0 {
		log.Fatalf("No test runs these kernels at each level on guarded memory: %v", missed)
	}
}

func given(name string) bool { return flag.Lookup(name).Value.String() != "" }

package layout_test

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"testing"
)

// Each test program holds the kernels of the folders that it names to running. This finds those that none names.
func TestEveryKernelIsWatchedByATest(t *testing.T) {
	tree, quoted := os.DirFS("../.."), regexp.MustCompile(`[,(] ?"(.*?)"`)
	var withKernels []string
	watched := map[string]bool{}
	err := fs.WalkDir(tree, ".", func(name string, _ fs.DirEntry, err error) error {
		switch path.Base(name) {
		case "kernels_gen.go":
			withKernels = append(withKernels, path.Dir(name))
		case "main_test.go":
			var source []byte
			source, err = fs.ReadFile(tree, name)
			for _, folder := range quoted.FindAllSubmatch(regexp.MustCompile(`simdtest\.Main\(.*`).Find(source), -1) {
				watched[path.Join(path.Dir(name), string(folder[1]))] = true
			}
		}
		return err
	})
	if err != nil || len(withKernels) == 0 {
		t.Fatalf("%d folders have kernels (error: %v)", len(withKernels), err)
	}
	for _, folder := range withKernels {
		if !watched[folder] {
			t.Errorf("no call of simdtest.Main names %s", folder)
		}
	}
}

//go:build unix

package main

import (
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"
)

// TestMain lets the tests run their own binary as the viewer, which needs a process's first thread.
func TestMain(m *testing.M) {
	if os.Getenv("FACET_TEST_AS_VIEWER") != "" {
		main()
	}
	m.Run()
}

func viewerProcess(t *testing.T, line string) *exec.Cmd {
	self, err := os.Executable()
	must(t, err)
	cmd := exec.CommandContext(t.Context(), self, strings.Fields(line)...)
	cmd.Env = append(os.Environ(), "FACET_TEST_AS_VIEWER=1")
	return cmd
}

func TestASequenceThatIsCutShortLeavesNoFiles(t *testing.T) {
	inFolder(t)
	for _, signal := range []os.Signal{nil, os.Interrupt, syscall.SIGHUP} {
		if signal == syscall.SIGHUP && !slices.Contains(stopSignals, signal) {
			continue // the tests run under nohup
		}
		process := viewerProcess(t, facing+"--frames 20000 -o - --depth d%d.npy")
		var said strings.Builder
		process.Stderr = &said
		pictures, err := process.StdoutPipe()
		must(t, err)
		must(t, process.Start())
		_, err = io.CopyN(io.Discard, pictures, 10_000) // several frames
		must(t, err)
		how := "interrupted"
		if signal == nil {
			how = "broken pipe"
			must(t, pictures.Close())
		} else {
			if signal == os.Interrupt {
				time.Sleep(time.Second / 2) // to find it stuck on a full pipe, where no context reaches
			}
			must(t, process.Process.Signal(signal))
		}
		_ = process.Wait() // its status is checked below
		if files, _ := os.ReadDir("."); len(files) != 1 || process.ProcessState.ExitCode() != 1 || !strings.Contains(said.String(), how) {
			t.Fatalf("%s: %v, %q, and %d files", how, process.ProcessState, &said, len(files))
		}
	}
}

func TestAKilledRunKeepsItsFramesAndTheNextClearsUp(t *testing.T) {
	inFolder(t)
	const line = facing + "--frames 3 --skip-existing -o out/%d.png --depth depth/%d.npy"
	// A pipe that nobody reads holds the run in its second frame, with that frame's picture staged.
	must(t, os.Mkdir("depth", 0o700))
	must(t, syscall.Mkfifo("depth/1.npy", 0o600))
	process := viewerProcess(t, line)
	must(t, process.Start())
	var staged []string
	for limit := time.Now().Add(2 * time.Minute); len(staged) == 0 && time.Now().Before(limit); time.Sleep(10 * time.Millisecond) {
		staged, _ = filepath.Glob("out/.facet-*/1~png")
	}
	must(t, viewerProcess(t, facing+"-o out/other.png").Run())
	if len(staged) != 1 || len(filesIn(t, "out")) != 4 {
		t.Errorf("beside a live run that has staged %q, another leaves %q", staged, filesIn(t, "out"))
	}
	must(t, process.Process.Kill())
	_ = process.Wait() // it was killed
	must(t, os.Remove("depth/1.npy"))
	putFiles(t, map[string]string{"out/0.png": "done"})
	must(t, viewerProcess(t, line).Run())
	if got := filesIn(t, "out"); !slices.Equal(got, []string{"0.png", "1.png", "2.png", "other.png"}) || read(t, "out/0.png") != "done" {
		t.Errorf("the resumed run leaves %q", got)
	}
}

func TestNoOutputReplacesTheFileOfStandardOutput(t *testing.T) {
	inFolder(t)
	file, err := os.Create("a.png")
	must(t, err)
	defer file.Close()
	process := viewerProcess(t, facing+"-o - --ids a.png")
	process.Stdout = file
	if process.Run() == nil {
		t.Error("two outputs share a.png")
	}
}

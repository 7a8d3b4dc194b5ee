package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// A contender is a program that takes the viewer's flags.
type contender struct {
	program   string
	args, env []string
}

// A result is what a contender prints. Each fills in the fields that it knows.
type result struct {
	FrameMs    float64 `json:"frame_ms"`
	BuildMs    float64 `json:"build_ms"`
	MRaysPerS  float64 `json:"mrays_per_s"`
	MPicksPerS float64 `json:"mpicks_per_s"`
	BatchRate  float64 `json:"batch_mrays_per_s"`
	BatchHits  int     `json:"batch_hits"`
	Hits       int
	Triangles  int
	Points     int
	Bounds     struct{ Min, Max [3]float32 }
	Version    string
	SIMD       string
	Threads    int
}

// with returns c with more arguments.
func (c contender) with(args ...string) contender {
	c.args = slices.Concat(c.args, args)
	return c
}

// warned holds the warnings already shown, since every round repeats them.
var warned = map[string]bool{}

func (c contender) output() ([]byte, error) {
	cmd := exec.Command(c.program, c.args...)
	cmd.Env = append(os.Environ(), c.env...)
	var messages bytes.Buffer
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %q (%w)", filepath.Base(c.program), strings.TrimSpace(messages.String()), err)
	}
	for line := range strings.Lines(messages.String()) {
		if !warned[line] {
			warned[line] = true
			log.Printf("warning: %q", strings.TrimSpace(line)) // quoted, since it may repeat text of the model
		}
	}
	return out, nil
}

// measure runs c and reads what it prints.
func (c contender) measure() (result, error) {
	var r result
	out, err := c.output()
	if err != nil {
		return r, err
	}
	if err := json.Unmarshal(out, &r); err != nil {
		return r, fmt.Errorf("reading what %s printed: %w", filepath.Base(c.program), err)
	}
	return r, nil
}

// still returns the milliseconds that a whole process takes from the model to a PNG beside the program.
func (c contender) still(model string) (float64, error) {
	start := time.Now()
	_, err := c.with("--size=1024x1024", "--output="+c.program+"-"+filepath.Base(model)+".png").output()
	return time.Since(start).Seconds() * 1000, err
}

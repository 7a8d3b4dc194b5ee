package batch

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/facet/facet/cmd/viewer/internal/output"
	"github.com/facet/facet/cmd/viewer/internal/setup"
)

// A take is one sequence of a model, or one still, and what is still to be drawn of it.
type take struct {
	subject output.Subject // of frame 0
	frames  []int          // those whose own files are not done, in order
	gif     bool           // there is a GIF of all frames, and it is not done
}

// subjects returns that of the first frame of each of the job's takes.
func (j *job) subjects() (subjects []output.Subject) {
	for _, variant := range j.variants {
		for _, view := range j.config.Views {
			subjects = append(subjects, j.at(output.Subject{Source: j.model.source, View: view, Variant: variant}, 0))
		}
	}
	return subjects
}

// at returns the subject of one frame of a take.
func (j *job) at(s output.Subject, frame int) output.Subject {
	s.Frame = frame
	if j.byCamera {
		s.Source = j.config.Calibrated[frame].Name
	}
	return s
}

// wholeTake stands for a frame's number where a file holds all frames.
const wholeTake = -1

// claims yields the outputs of each frame of a take, and then a GIF as the frame [wholeTake].
func (j *job) claims(first output.Subject, frames int) iter.Seq2[int, []output.Claim] {
	return func(yield func(int, []output.Claim) bool) {
		patterns := j.config.FrameFiles()
		for frame := 0; frame < frames && len(patterns) > 0; frame++ {
			var claims []output.Claim
			for _, pattern := range patterns {
				claims = append(claims, output.Claim{Model: j.model.file, Pattern: pattern, Subject: j.at(first, frame)})
			}
			if !yield(frame, claims) {
				return
			}
		}
		if j.config.MakesGIF() {
			yield(wholeTake, []output.Claim{{Model: j.model.file, Pattern: j.config.Output, Subject: first}})
		}
	}
}

// claim returns the files of some outputs, or an error if another output has one of them.
func (j *job) claim(claims []output.Claim) (names []string, err error) {
	for _, c := range claims {
		if c.Pattern == output.Stdout {
			continue
		}
		name := output.Name(c.Pattern, c.Subject)
		if holder, ok := j.guard.Claim(name, c); !ok {
			return nil, setup.UsageErrorf("%s and %s would both go to %s: tell them apart with {name}, {path}, {ext}, {view}, {variant} or -%%d",
				describe(holder), describe(c), name)
		}
		names = append(names, name)
	}
	return names, nil
}

func describe(c output.Claim) string {
	if c.Pattern == "" {
		return c.Model
	}
	return fmt.Sprintf("frame %d of %s (%s)", c.Frame, strings.TrimSpace(c.Model+" "+strings.TrimSpace(c.View+" "+c.Variant)), c.Pattern)
}

// claimAhead claims the job's files while no other has been drawn.
func (j *job) claimAhead(ctx context.Context) error {
	if j.model.err != nil {
		return nil //nolint:nilerr // it has no files, and fails in its turn
	}
	frames, known := j.config.KnownFrames()
	// The first frames' names tell all others apart too, unless a frame's number can run into a word.
	if !known && slices.ContainsFunc(j.config.FrameFiles(), output.Blurs) {
		if stage, err := j.config.Open(ctx, nil); err == nil {
			frames = stage.Frames
		}
	}
	for _, first := range j.subjects() {
		for _, claims := range j.claims(first, frames) {
			if _, err := j.claim(claims); err != nil {
				return err
			}
		}
	}
	return nil
}

// plan finds the job's outputs and its takes. It fails if a file that is not done may not be written.
func (j *job) plan(frames int) error {
	j.takes, j.outputs = nil, []string{}
	undone := func(name string) bool { return !j.guard.Done(name, j.model.changed) }
	for _, first := range j.subjects() {
		t := take{subject: first}
		for frame, claims := range j.claims(first, frames) {
			names, err := j.claim(claims)
			if err != nil {
				return err
			}
			j.outputs = append(j.outputs, names...)
			if j.config.SkipExisting && !slices.ContainsFunc(names, undone) {
				output.Sweep(names...)
				continue
			}
			for _, name := range names {
				if err := j.guard.Check(name); err != nil {
					return err
				}
			}
			if frame == wholeTake {
				t.gif = true
			} else {
				t.frames = append(t.frames, frame)
			}
		}
		if t.gif || len(t.frames) > 0 {
			j.takes = append(j.takes, t)
		}
	}
	return nil
}

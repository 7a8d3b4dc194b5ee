package batch

import (
	"context"
	"fmt"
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

// claim returns the files of each frame of a take, and last the GIF of all frames, if there is one.
// It fails if another output has one of them.
func (j *job) claim(first output.Subject, frames int) (files [][]string, err error) {
	files = make([][]string, frames+1)
	for _, pattern := range j.config.Files() {
		for frame := 0; frame < frames && pattern != output.Stdout; frame++ {
			c := output.Claim{Model: j.model.file, Pattern: pattern, Subject: j.at(first, frame)}
			name := output.Name(pattern, c.Subject)
			if holder, ok := j.guard.Claim(name, c); !ok {
				return nil, setup.UsageErrorf("%s and %s would both go to %s: tell them apart with {name}, {path}, {ext}, {view}, {variant} or -%%d",
					describe(holder), describe(c), name)
			}
			if output.Format(pattern) == ".gif" {
				files[frames] = []string{name}
				break
			}
			files[frame] = append(files[frame], name)
		}
	}
	return files, nil
}

func describe(c output.Claim) string {
	if c.Pattern == "" {
		return c.Model
	}
	return fmt.Sprintf("frame %d of %s (%s)", c.Frame, strings.TrimSpace(c.Model+" "+strings.TrimSpace(c.View+" "+c.Variant)), c.Pattern)
}

// claimAhead claims the job's files while no other has been drawn.
func (j *job) claimAhead(ctx context.Context) error {
	frames, known := j.config.KnownFrames()
	// The first frames' names tell all others apart too, unless a frame's number can run into a word.
	if !known && slices.ContainsFunc(j.config.FrameFiles(), output.Blurs) {
		if stage, err := j.config.Open(ctx, nil); err == nil {
			frames = stage.Frames
		}
	}
	for _, first := range j.subjects() {
		if _, err := j.claim(first, frames); err != nil {
			return err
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
		files, err := j.claim(first, frames)
		if err != nil {
			return err
		}
		for frame, names := range files {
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
			if frame == frames {
				t.gif = names != nil
			} else if len(j.config.FrameFiles()) > 0 {
				t.frames = append(t.frames, frame)
			}
		}
		if t.gif || len(t.frames) > 0 {
			j.takes = append(j.takes, t)
		}
	}
	return nil
}

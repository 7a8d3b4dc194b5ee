//go:build unix

package main

import (
	"os/signal"
	"syscall"
)

// A reader that goes away, as head does, must be an error of writing: the signal would end the
// program before it could remove its unfinished files.
func init() { signal.Ignore(syscall.SIGPIPE) }

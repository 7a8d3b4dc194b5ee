//go:build !unix

package simdtest

import "testing"

// fenced returns at least size bytes of ordinary memory, aligned at both ends.
func fenced(_ testing.TB, size int) []byte { return make([]byte, (size+63)&^63) }

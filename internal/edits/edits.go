// Package edits lets a scene learn with one load that none of its meshes can have changed.
package edits

import "sync/atomic"

// Meshes counts the calls of Changed on all meshes of the process.
var Meshes atomic.Uint64

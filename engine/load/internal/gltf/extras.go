package gltf

import (
	"bytes"
	"encoding/json"
)

// extras returns the extras of an item as compact JSON, or nil. The scanner holds those that are an
// object or a list, and the document has decoded any other value.
func (l *loader) extras(of item, decoded any) json.RawMessage {
	return l.compactExtras.get(of, func(item) json.RawMessage {
		text := l.heldExtras[of]
		if decoded != nil {
			text, _ = json.Marshal(decoded) // it came from JSON
		}
		if text == nil {
			return nil
		}
		l.charge(int64(len(text)))
		var compact bytes.Buffer
		if json.Compact(&compact, text) != nil {
			l.src.Warn("some extras are not valid JSON, and are left out")
			return nil
		}
		return compact.Bytes()
	})
}

// targetNames returns the names of mesh i's morph targets, from where the specification suggests.
func (l *loader) targetNames(i int) []string {
	var extras struct{ TargetNames []string }
	if json.Unmarshal(l.heldExtras[item{"meshes", i}], &extras) != nil {
		return nil // extras may hold anything
	}
	l.charge(valueBytes * int64(len(extras.TargetNames)))
	return extras.TargetNames
}

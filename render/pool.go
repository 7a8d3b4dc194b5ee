package render

// A pool holds what a frame makes for each of some keys, and keeps that memory for the next frame.
type pool[K comparable, V any] struct {
	byKey map[K]*V
	all   []*V
	// Items in a row often share a key.
	lastKey K
	last    *V
}

// get returns a key's value, which it first fills in if the frame has not asked for it before.
func (p *pool[K, V]) get(key K, fill func(K, *V)) *V {
	if p.last != nil && p.lastKey == key {
		return p.last
	}
	if p.lastKey, p.last = key, p.byKey[key]; p.last != nil {
		return p.last
	}
	if p.byKey == nil {
		p.byKey = map[K]*V{}
	}
	if len(p.byKey) == len(p.all) {
		p.all = append(p.all, new(V))
	}
	p.last = p.all[len(p.byKey)]
	p.byKey[key] = p.last
	fill(key, p.last)
	return p.last
}

// reset ends a frame. It calls release for each value, to let go of what that refers to.
func (p *pool[K, V]) reset(release func(*V)) {
	for _, v := range p.all[:len(p.byKey)] {
		release(v)
	}
	clear(p.byKey)
	*p = pool[K, V]{byKey: p.byKey, all: p.all}
}

package solid

// A forest is disjoint sets of numbers (union-find), each known by its lowest.
type forest []int32

func newForest(count int) forest {
	f := make(forest, count)
	for i := range f {
		f[i] = int32(i)
	}
	return f
}

func (f forest) find(i int32) int32 {
	for f[i] != i {
		f[i] = f[f[i]]
		i = f[i]
	}
	return i
}

func (f forest) join(i, j int32) {
	i, j = f.find(i), f.find(j)
	f[max(i, j)] = min(i, j)
}

// group sorts items into the sets that their indices are in, and keeps their order.
func group[T any](items []T, f forest) (sets [][]T) {
	setOf := make([]int, len(f))
	for i, item := range items {
		first := f.find(int32(i))
		if int(first) == i {
			setOf[i], sets = len(sets), append(sets, nil)
		}
		sets[setOf[first]] = append(sets[setOf[first]], item)
	}
	return sets
}

package rank

const sieveBits = 10

// sieve spares most words the comparison with most terms. Two words can be alike only if they begin
// with the same two letters, or if the first four of one are in the other. Each slot has a bit for each term.
type sieve struct {
	firstTwo, firstFour, anyFour [1 << sieveBits]uint64
}

// slot hashes a word's last four letters so far, which have 16 bits each.
func slot(letters uint64) uint64 { return letters * 0x9e3779b97f4a7c15 >> (64 - sieveBits) }

func (s *sieve) add(word []byte, term int) {
	var letters, opening uint64
	count := 0
	for _, r := range string(word) {
		letters = letters<<16 ^ uint64(r)
		switch count++; {
		case count <= 2:
			opening = letters
		case count == shortestPart:
			s.firstFour[slot(letters)] |= 1 << term
			fallthrough
		case count > shortestPart:
			s.anyFour[slot(letters)] |= 1 << term
		}
	}
	s.firstTwo[slot(opening)] |= 1 << term
}

func (s *sieve) candidates(word []byte) (terms uint64) {
	var letters, opening uint64
	count := 0
	for _, r := range string(word) {
		letters = letters<<16 ^ uint64(r)
		switch count++; {
		case count <= 2:
			opening = letters
		case count == shortestPart:
			terms |= s.anyFour[slot(letters)]
		case count > shortestPart:
			terms |= s.firstFour[slot(letters)]
		}
	}
	return terms | s.firstTwo[slot(opening)]
}

package smalljpeg

import (
	"image"
	"slices"

	"lull/internal/document/fault"
)

// sixteenZeros is the run that, with no coefficient after it, does not end a block.
const sixteenZeros = 15

// scan is one pass over the picture. A progressive picture has several, each
// with some of the coefficients, or with one more bit of them.
type scan struct {
	*Decoder
	members     []*component
	first, last int // zigzag indexes
	refines     bool
	shift       int
	emptyBlocks int32 // how many more have no new coefficient
}

// block is what is kept of one block.
type block struct {
	coefficients []int16
	nonzero      *uint64
}

func (d *Decoder) readScan(header []byte) error {
	s, ok := d.parseScan(header)
	if !ok {
		return fault.Damaged
	}
	units := d.units
	if len(s.members) == 1 { // its units are single blocks, and only those that show
		c, densest := s.members[0], d.components[0].sampling
		units = image.Pt(divideUp(d.size.X*c.sampling.X, densest.X*blockSide), divideUp(d.size.Y*c.sampling.Y, densest.Y*blockSide))
	}
	for i := range units.X * units.Y {
		if d.unitsPerRestart > 0 && i > 0 && i%d.unitsPerRestart == 0 {
			marker, err := d.bits.nextMarker()
			if err != nil || marker < firstRestart || marker >= startOfImage {
				return fault.Damaged
			}
			s.restart()
		}
		s.readUnit(i%units.X, i/units.X)
		if d.bits.damaged() {
			return fault.Damaged
		}
	}
	return nil
}

func (d *Decoder) parseScan(header []byte) (*scan, bool) {
	const memberBytes, trailerBytes = 2, 3
	if len(header) == 0 || header[0] == 0 || len(header) != 1+int(header[0])*memberBytes+trailerBytes {
		return nil, false
	}
	s := &scan{Decoder: d, last: blockSize - 1}
	for header = header[1:]; len(header) > trailerBytes; header = header[memberBytes:] {
		i := slices.IndexFunc(d.components, func(c component) bool { return c.id == header[0] })
		dc, ac := nibbles(header[1])
		if i < 0 || dc >= tableIDs || ac >= tableIDs {
			return nil, false
		}
		c := &d.components[i]
		c.dc, c.ac = &d.dcCodes[dc], &d.acCodes[ac]
		s.members = append(s.members, c)
	}
	if d.progressive {
		earlierShift, shift := nibbles(header[2])
		s.first, s.last, s.refines, s.shift = int(header[0]), int(header[1]), earlierShift > 0, shift
	}
	s.restart()
	return s, s.first <= s.last && s.last < blockSize
}

func (s *scan) restart() {
	s.emptyBlocks = 0
	for _, c := range s.members {
		c.previousDC = 0
	}
}

func (s *scan) readUnit(x, y int) {
	if len(s.members) == 1 {
		s.readBlock(s.members[0], x, y)
		return
	}
	for _, c := range s.members {
		for row := range c.sampling.Y {
			for column := range c.sampling.X {
				s.readBlock(c, x*c.sampling.X+column, y*c.sampling.Y+row)
			}
		}
	}
}

func (s *scan) readBlock(c *component, x, y int) {
	index, size := y*c.blocks.X+x, s.kept*s.kept
	var unneeded uint64
	b := block{c.coefficients[index*size:][:size], &unneeded}
	if s.progressive {
		b.nonzero = &c.nonzero[index]
	}
	switch {
	case s.first == 0 && s.refines:
		b.coefficients[0] |= int16(s.bits.take(1) << s.shift)
	case s.first == 0:
		_, bits := nibbles(s.bits.symbol(c.dc))
		c.previousDC += s.bits.signed(bits)
		b.coefficients[0] = int16(c.previousDC << s.shift)
	}
	switch {
	case s.last == 0:
	case s.refines:
		s.refine(b, c.ac)
	case s.emptyBlocks > 0:
		s.emptyBlocks--
	default:
		s.readCoefficients(b, c.ac)
	}
}

func (s *scan) readCoefficients(b block, codes *huffmanTable) {
	for i := max(s.first, 1); i <= s.last; i++ {
		zeros, bits := nibbles(s.bits.symbol(codes))
		if bits == 0 && zeros != sixteenZeros {
			s.emptyBlocks = 1<<zeros + s.bits.take(zeros) - 1
			return
		}
		i += zeros
		if bits > 0 {
			s.set(b, i, s.bits.signed(bits))
		}
	}
}

func (s *scan) set(b block, i int, value int32) {
	if i > s.last {
		s.bits.badCode = true
		return
	}
	*b.nonzero |= 1 << i
	if slot := s.slots[i]; slot >= 0 {
		b.coefficients[slot] = int16(value << s.shift)
	}
}

// refine reads one more bit of each coefficient. Those that were zero until now come between the others.
func (s *scan) refine(b block, codes *huffmanTable) {
	i := s.first
	for ; s.emptyBlocks == 0 && i <= s.last; i++ {
		zeros, bits := nibbles(s.bits.symbol(codes))
		if bits == 0 && zeros != sixteenZeros {
			s.emptyBlocks = 1<<zeros + s.bits.take(zeros)
			break
		}
		value := s.bits.signed(bits)
		i = s.correct(b, i, zeros)
		if value != 0 {
			s.set(b, i, value)
		}
	}
	if s.emptyBlocks > 0 {
		s.correct(b, i, blockSize)
		s.emptyBlocks--
	}
}

// correct refines the nonzero coefficients from i on, passes so many zeros, and returns the index of the next zero.
func (s *scan) correct(b block, i, zeros int) int {
	for ; i <= s.last; i++ {
		if *b.nonzero&(1<<i) == 0 {
			if zeros == 0 {
				break
			}
			zeros--
			continue
		}
		step := int16(s.bits.take(1) << s.shift)
		slot := s.slots[i]
		if slot < 0 {
			continue
		}
		if b.coefficients[slot] < 0 {
			step = -step
		}
		b.coefficients[slot] += step
	}
	return i
}

package smalljpeg

import "bufio"

const (
	maxCodeBits = 16
	quickBits   = 9 // most codes are no longer, and take one look-up
)

type huffmanTable struct {
	quick   [1 << quickBits]struct{ length, symbol uint8 }
	ends    [maxCodeBits + 1]int32 // by length: the first code past those of that length
	offsets [maxCodeBits + 1]int32 // by length: from a code to its place in symbols
	symbols []byte
}

// build takes how many codes there are of each length, and reports whether so many can be.
func (t *huffmanTable) build(counts, symbols []byte) bool {
	*t = huffmanTable{}
	code, used := 0, 0
	for length := 1; length <= maxCodeBits; length++ {
		count := int(counts[length-1])
		if code+count > 1<<length || used+count > len(symbols) {
			return false
		}
		t.offsets[length], t.ends[length] = int32(used-code), int32(code+count)
		if spare := quickBits - length; spare >= 0 {
			for i := range count << spare {
				entry := &t.quick[code<<spare+i]
				entry.length, entry.symbol = uint8(length), symbols[used+i>>spare]
			}
		}
		code, used = (code+count)<<1, used+count
	}
	t.symbols = symbols[:used]
	return true
}

// bitReader reads a scan's data. Past its end it gives zeros, and is then damaged.
type bitReader struct {
	source  *bufio.Reader
	window  uint64 // the next bit is the highest
	held    int    // how many bits of window are the file's; below 0, too many were taken
	ended   bool
	marker  byte // what ended the data, if nextMarker has not yet returned it
	badCode bool
}

func (r *bitReader) damaged() bool { return r.badCode || r.held < 0 }

func (r *bitReader) fill() {
	const room = 64 - 8
	for r.held <= room && !r.ended {
		b, err := r.source.ReadByte()
		if b == markerPrefix {
			r.marker, err = r.afterPrefix() // 0 means that the byte is data
		}
		r.ended = err != nil || r.marker != 0
		if !r.ended {
			r.window |= uint64(b) << (room - r.held)
			r.held += 8
		}
	}
}

func (r *bitReader) afterPrefix() (byte, error) {
	for {
		b, err := r.source.ReadByte()
		if b != markerPrefix {
			return b, err
		}
	}
}

// nextMarker drops what is left of the data before it.
func (r *bitReader) nextMarker() (byte, error) {
	marker := r.marker
	*r = bitReader{source: r.source}
	for marker == 0 {
		b, err := r.source.ReadByte()
		if b == markerPrefix {
			marker, err = r.afterPrefix()
		}
		if err != nil {
			return 0, err
		}
	}
	return marker, nil
}

// take returns at most 16 bits.
func (r *bitReader) take(count int) int32 {
	if r.held < count {
		r.fill()
	}
	bits := int32(r.window >> (64 - count))
	r.window <<= count
	r.held -= count
	return bits
}

// signed returns a coefficient of so many bits. The lower half of them stand for the negative ones.
func (r *bitReader) signed(count int) int32 {
	value := r.take(count)
	if count > 0 && value < 1<<(count-1) {
		value -= 1<<count - 1
	}
	return value
}

func (r *bitReader) symbol(t *huffmanTable) byte {
	if r.held < maxCodeBits {
		r.fill()
	}
	if entry := t.quick[r.window>>(64-quickBits)]; entry.length > 0 {
		r.window <<= entry.length
		r.held -= int(entry.length)
		return entry.symbol
	}
	for length := quickBits + 1; length <= maxCodeBits; length++ {
		if code := int32(r.window >> (64 - length)); code < t.ends[length] {
			r.take(length)
			return t.symbols[code+t.offsets[length]]
		}
	}
	r.badCode = true
	return 0
}

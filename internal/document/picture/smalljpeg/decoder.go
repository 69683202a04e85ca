// Package smalljpeg decodes a JPEG at some eighths of its size, by keeping only
// the low frequencies of each block. image/jpeg cannot, and needs 72 MB for a
// photo of 48 megapixels, or 90 MB for a progressive one of 12.
//
// The terms are those of the standard, ITU-T T.81.
package smalljpeg

import (
	"bufio"
	"encoding/binary"
	"image"
	"io"
	"strings"

	"lull/internal/document/fault"
)

const (
	blockSide = 8
	blockSize = blockSide * blockSide
	tableIDs  = 4
)

const (
	markerPrefix     = 0xff
	baselineFrame    = 0xc0
	extendedFrame    = 0xc1
	progressiveFrame = 0xc2
	huffmanTables    = 0xc4
	firstRestart     = 0xd0
	startOfImage     = 0xd8
	endOfImage       = 0xd9
	startOfScan      = 0xda
	quantization     = 0xdb
	restartInterval  = 0xdd
	adobe            = 0xee
)

// Decoder reads one picture.
type Decoder struct {
	bits bitReader

	size            image.Point
	progressive     bool
	storedAsRGB     bool
	components      []component
	units           image.Point // how many minimum coded units
	quantizers      [tableIDs][blockSize]uint16
	dcCodes         [tableIDs]huffmanTable
	acCodes         [tableIDs]huffmanTable
	unitsPerRestart int
	firstScan       []byte

	kept  int             // the side of the square of frequencies that each block keeps
	slots [blockSize]int8 // where a coefficient goes in that square, by its zigzag index, or -1
}

type component struct {
	id, quantizer byte
	sampling      image.Point // blocks in a unit
	blocks        image.Point

	coefficients []int16
	nonzero      []uint64 // of a progressive picture: a bit for every coefficient, kept or not

	// For the scan in hand.
	dc, ac     *huffmanTable
	previousDC int32
}

// NewDecoder reads the headers, up to the first scan.
func NewDecoder(source *bufio.Reader) (*Decoder, error) {
	d := &Decoder{bits: bitReader{source: source}}
	var err error
	d.firstScan, err = d.nextScan()
	if err != nil || d.firstScan == nil || d.components == nil {
		return nil, fault.Damaged
	}
	return d, nil
}

// FullCost is about how many bytes image/jpeg needs for the picture.
func (d *Decoder) FullCost() int64 {
	const coefficientBytes, convertedBytes = 4, 4
	cost := d.blockCount() * blockSize
	if d.progressive {
		cost += cost * coefficientBytes
	}
	if !d.Supported() {
		cost += int64(d.size.X) * int64(d.size.Y) * convertedBytes
	}
	return cost
}

func (d *Decoder) blockCount() (count int64) {
	for _, c := range d.components {
		count += int64(c.blocks.X) * int64(c.blocks.Y)
	}
	return count
}

// Supported reports whether the picture is grey or YCbCr, as every camera's is.
func (d *Decoder) Supported() bool {
	_, ok := d.subsampling()
	return ok || len(d.components) == 1
}

// Decode returns the picture at the smallest size whose longer side is at least
// side, or as large as maxBytes of memory allow. The picture must be Supported.
func (d *Decoder) Decode(side int, maxBytes int64) (image.Image, error) {
	const maxScans = 100 // encoders write about ten
	d.kept = min(divideUp(side*blockSide, max(d.size.X, d.size.Y)), blockSide)
	for d.kept > 0 && d.cost() > maxBytes {
		d.kept--
	}
	if d.kept == 0 {
		return nil, fault.TooManyPixels
	}
	d.allocate()
	header := d.firstScan
	for range maxScans {
		if err := d.readScan(header); err != nil {
			return nil, err
		}
		header, _ = d.nextScan() // viewers too show what they have, if only the end is missing
		if header == nil {
			return d.picture(), nil
		}
	}
	return nil, fault.Damaged
}

func (d *Decoder) cost() int64 {
	const bytesPerSample, maskBytes = 3, 8 // a coefficient and a pixel
	perBlock := d.kept * d.kept * bytesPerSample
	if d.progressive {
		perBlock += maskBytes
	}
	return d.blockCount() * int64(perBlock)
}

func (d *Decoder) allocate() {
	for i, at := range zigzag() {
		d.slots[i] = -1
		if at.X < d.kept && at.Y < d.kept {
			d.slots[i] = int8(at.Y*d.kept + at.X)
		}
	}
	for i := range d.components {
		c := &d.components[i]
		c.coefficients = make([]int16, c.blocks.X*c.blocks.Y*d.kept*d.kept)
		if d.progressive {
			c.nonzero = make([]uint64, c.blocks.X*c.blocks.Y)
		}
	}
}

// nextScan takes in the tables before the next scan, and returns its header, or nil at the end.
func (d *Decoder) nextScan() ([]byte, error) {
	for {
		marker, err := d.bits.nextMarker()
		if err != nil || marker == endOfImage {
			return nil, err
		}
		if marker >= firstRestart && marker <= startOfImage {
			continue // these stand alone
		}
		segment, err := d.readSegment()
		if err != nil || marker == startOfScan {
			return segment, err
		}
		if !d.take(marker, segment) {
			return nil, fault.Damaged
		}
	}
}

func (d *Decoder) readSegment() ([]byte, error) {
	var length [2]byte // it counts itself
	if _, err := io.ReadFull(d.bits.source, length[:]); err != nil {
		return nil, err
	}
	segment := make([]byte, max(int(binary.BigEndian.Uint16(length[:]))-len(length), 0))
	if _, err := io.ReadFull(d.bits.source, segment); err != nil {
		return nil, err
	}
	return segment, nil
}

// take reports whether a segment is well formed.
func (d *Decoder) take(marker byte, segment []byte) bool {
	const adobeTransform = 11
	switch marker {
	case baselineFrame, extendedFrame, progressiveFrame:
		return d.takeFrame(segment, marker == progressiveFrame)
	case huffmanTables:
		return d.takeCodes(segment)
	case quantization:
		return d.takeQuantizers(segment)
	case restartInterval:
		if len(segment) != 2 {
			return false
		}
		d.unitsPerRestart = int(binary.BigEndian.Uint16(segment))
	case adobe:
		if d.firstScan == nil && len(segment) > adobeTransform && strings.HasPrefix(string(segment), "Adobe") {
			d.storedAsRGB = segment[adobeTransform] == 0
		}
	}
	return true
}

func (d *Decoder) takeFrame(segment []byte, progressive bool) bool {
	const headerBytes, componentBytes, maxSampling = 6, 3, 4
	if d.components != nil || len(segment) <= headerBytes || len(segment) != headerBytes+int(segment[5])*componentBytes {
		return false
	}
	d.progressive = progressive
	d.size = image.Pt(int(binary.BigEndian.Uint16(segment[3:])), int(binary.BigEndian.Uint16(segment[1:])))
	unit := image.Pt(1, 1)
	for rest := segment[headerBytes:]; len(rest) > 0; rest = rest[componentBytes:] {
		c := component{id: rest[0], sampling: image.Pt(nibbles(rest[1])), quantizer: rest[2]}
		if c.quantizer >= tableIDs || !c.sampling.In(image.Rect(1, 1, maxSampling+1, maxSampling+1)) {
			return false
		}
		if segment[5] == 1 {
			c.sampling = image.Pt(1, 1) // it is relative, and there is nothing to relate to
		}
		unit = image.Pt(max(unit.X, c.sampling.X), max(unit.Y, c.sampling.Y))
		d.components = append(d.components, c)
	}
	d.units = image.Pt(divideUp(d.size.X, unit.X*blockSide), divideUp(d.size.Y, unit.Y*blockSide))
	for i, c := range d.components {
		d.components[i].blocks = image.Pt(d.units.X*c.sampling.X, d.units.Y*c.sampling.Y)
	}
	return d.size.X > 0 && d.size.Y > 0
}

func (d *Decoder) takeQuantizers(segment []byte) bool {
	for len(segment) > 0 {
		wide, id := nibbles(segment[0])
		valueBytes := 1 + wide
		if wide > 1 || id >= tableIDs || len(segment) <= blockSize*valueBytes {
			return false
		}
		segment = segment[1:]
		for i := range blockSize {
			d.quantizers[id][i] = uint16(segment[0])
			if wide == 1 {
				d.quantizers[id][i] = binary.BigEndian.Uint16(segment)
			}
			segment = segment[valueBytes:]
		}
	}
	return true
}

func (d *Decoder) takeCodes(segment []byte) bool {
	for len(segment) > maxCodeBits {
		class, id := nibbles(segment[0])
		counts, symbols := segment[1:1+maxCodeBits], segment[1+maxCodeBits:]
		if id >= tableIDs {
			return false
		}
		table := &d.dcCodes[id]
		if class != 0 {
			table = &d.acCodes[id]
		}
		if !table.build(counts, symbols) {
			return false
		}
		segment = symbols[len(table.symbols):]
	}
	return len(segment) == 0
}

func nibbles(b byte) (high, low int) { return int(b >> 4), int(b & 0x0f) }

func divideUp(a, b int) int { return (a + b - 1) / b }

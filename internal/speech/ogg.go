package speech

import (
	"encoding/binary"
	"slices"
	"time"
)

const (
	opusHead = "OpusHead"
	opusRate = 48_000 // positions count at this rate, whatever the header says of the source

	// These are Discord's limits on a waveform.
	maxPoints = 256
	pointTime = 100 * time.Millisecond
)

// page is a page of an Ogg file, as RFC 3533 lays it out.
type page struct {
	position int64  // the samples so far; 0 on a header's page, and -1 if no packet ends here
	segments []byte // their sizes; one below 255 ends a packet
	body     []byte
}

func nextPage(data []byte) (p page, rest []byte, whole bool) {
	const headerSize = 27
	if len(data) < headerSize || !at(data, 0, "OggS") {
		return page{}, nil, false
	}
	start := headerSize + int(data[headerSize-1])
	if len(data) < start {
		return page{}, nil, false
	}
	end := start
	for _, size := range data[headerSize:start] {
		end += int(size)
	}
	if len(data) < end {
		return page{}, nil, false
	}
	return page{int64(binary.LittleEndian.Uint64(data[6:])), data[headerSize:start], data[start:end]}, data[end:], true
}

// measureOpus goes by the pages that are whole. The length is 0 if they hold no sound.
func measureOpus(data []byte) (time.Duration, []byte) {
	var (
		earlier, samples, skipped float64 // earlier counts the streams that this one is joined to
		packets                   []uint16
		packet                    int
	)
	for p, rest, whole := nextPage(data); whole; p, rest, whole = nextPage(rest) {
		if at(p.body, 0, opusHead) && len(p.body) >= 12 {
			earlier, samples = earlier+samples, 0
			skipped = float64(binary.LittleEndian.Uint16(p.body[10:]))
		}
		if p.position <= 0 {
			continue
		}
		samples = max(float64(p.position)-skipped, 0)
		for _, size := range p.segments {
			packet += int(size)
			if size < 255 && packet > 0 {
				packets = append(packets, uint16(packet))
				packet = 0
			}
		}
	}
	length := duration(earlier+samples, opusRate)
	if length == 0 || len(packets) == 0 {
		return 0, nil
	}
	return length, waveform(packets, min(max(int(length/pointTime), 1), maxPoints, len(packets)))
}

// waveform needs no decoder, because a louder sound takes larger packets.
func waveform(packets []uint16, points int) []byte {
	means := make([]float64, points)
	for i := range means {
		group := packets[i*len(packets)/points : (i+1)*len(packets)/points]
		for _, size := range group {
			means[i] += float64(size)
		}
		means[i] /= float64(len(group))
	}
	quietest, loudest := slices.Min(means), slices.Max(means)
	if quietest == loudest {
		return nil
	}
	levels := make([]byte, points)
	for i, mean := range means {
		levels[i] = byte((mean - quietest) / (loudest - quietest) * 255)
	}
	return levels
}

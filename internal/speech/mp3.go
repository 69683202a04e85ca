package speech

import "time"

// mp3Length adds up the frames. It returns 0 unless they make up most
// of the file, because raw samples can begin as a frame does.
func mp3Length(data []byte) (length time.Duration) {
	var framed, stray int
	for len(data) > 0 {
		size, lasts := mp3Frame(data)
		switch {
		case size > 0 && size <= len(data):
			framed += size
			length += lasts
		case at(data, 0, "ID3") && len(data) >= 10: // a tag, whose size has seven bits to a byte
			size = 10 + int(data[6]&0x7f)<<21 + int(data[7]&0x7f)<<14 + int(data[8]&0x7f)<<7 + int(data[9]&0x7f)
		default:
			size = 1
			stray++
		}
		data = data[min(size, len(data)):]
		if stray > 1024+framed/16 { // more than padding and a closing tag explain
			return 0
		}
	}
	if framed <= 2*stray {
		return 0
	}
	return length
}

// mp3Frame measures the Layer III frame that data begins with. The size is 0 if there is none.
func mp3Frame(data []byte) (size int, lasts time.Duration) {
	if len(data) < 4 || data[0] != 0xff || data[1]&0xe6 != 0xe2 {
		return 0, 0
	}
	const mpeg1 = 3
	version := data[1] >> 3 & 3
	rate := [4][4]int{0: {11025, 12000, 8000}, 2: {22050, 24000, 16000}, mpeg1: {44100, 48000, 32000}}[version][data[2]>>2&3]
	samples, kilobits := 576, [16]int{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160}[data[2]>>4]
	if version == mpeg1 {
		samples, kilobits = 1152, [16]int{0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}[data[2]>>4]
	}
	if rate == 0 || kilobits == 0 {
		return 0, 0
	}
	padding := int(data[2] >> 1 & 1)
	return samples/8*kilobits*1000/rate + padding, duration(float64(samples), float64(rate))
}

package picture

import (
	"image"
	"image/draw"
)

const (
	pixelBytes = 4 // of an image.RGBA
	colours    = 3
	opaque     = 0xff
)

// shrink returns the picture upright, on white, and no larger than side. Each
// new pixel is the mean of the area that it covers. It works row by row, where
// the scalers of x/image either skip pixels or need several times the picture's memory.
func shrink(source image.Image, side int, turn orientation) *image.RGBA {
	bounds := source.Bounds()
	from := bounds.Size()
	to := fit(from, side)
	result := image.NewRGBA(image.Rectangle{Max: turn.size(to)})
	row := image.NewRGBA(image.Rect(0, 0, from.X, 1))
	narrowed := make([]uint32, to.X*colours)
	sums := make([]uint64, to.X*colours)
	area := uint64(from.X) * uint64(from.Y)

	// An old row weighs to.Y, and a new one takes a weight of from.Y.
	y, wanted := 0, from.Y
	for sourceY := bounds.Min.Y; sourceY < bounds.Max.Y; sourceY++ {
		draw.Draw(row, row.Rect, source, image.Pt(bounds.Min.X, sourceY), draw.Src)
		narrow(narrowed, row.Pix)
		weight := min(to.Y, wanted)
		for i, value := range narrowed {
			sums[i] += uint64(value) * uint64(weight)
		}
		wanted -= weight
		if wanted > 0 {
			continue
		}
		rest := to.Y - weight
		for x := range to.X {
			at := turn.place(image.Pt(x, y), to)
			pixel := result.Pix[result.PixOffset(at.X, at.Y):]
			for colour := range colours {
				i := x*colours + colour
				pixel[colour] = uint8((sums[i] + area/2) / area)
				sums[i] = uint64(narrowed[i]) * uint64(rest)
			}
			pixel[colours] = opaque
		}
		y, wanted = y+1, from.Y-rest
	}
	return result
}

// narrow sums a row's pixels into fewer, weighing them as shrink weighs rows.
func narrow(sums []uint32, row []uint8) {
	from, to := uint32(len(row)/pixelBytes), uint32(len(sums)/colours)
	var red, green, blue uint32
	wanted := from
	for ; len(row) >= pixelBytes; row = row[pixelBytes:] {
		white := uint32(opaque - row[colours])
		r, g, b := uint32(row[0])+white, uint32(row[1])+white, uint32(row[2])+white
		weight := min(to, wanted)
		red, green, blue = red+r*weight, green+g*weight, blue+b*weight
		wanted -= weight
		if wanted == 0 {
			sums[0], sums[1], sums[2] = red, green, blue
			sums = sums[colours:]
			rest := to - weight
			red, green, blue = r*rest, g*rest, b*rest
			wanted = from - rest
		}
	}
}

func fit(size image.Point, side int) image.Point {
	longest := max(size.X, size.Y)
	if longest <= side {
		return size
	}
	scaled := func(length int) int { return max(1, (length*side+longest/2)/longest) }
	return image.Pt(scaled(size.X), scaled(size.Y))
}

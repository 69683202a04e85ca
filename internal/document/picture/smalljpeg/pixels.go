package smalljpeg

import (
	"image"
	"math"
)

// zigzag returns the frequencies of a block's coefficients, in the order in which they are stored.
func zigzag() []image.Point {
	var order []image.Point
	for diagonal := range 2*blockSide - 1 {
		for step := range diagonal + 1 {
			at := image.Pt(step, diagonal-step)
			if diagonal%2 == 1 {
				at = image.Pt(at.Y, at.X)
			}
			if at.X < blockSide && at.Y < blockSide {
				order = append(order, at)
			}
		}
	}
	return order
}

func (d *Decoder) subsampling() (image.YCbCrSubsampleRatio, bool) {
	if len(d.components) != 3 || d.storedAsRGB || d.components[0].id == 'R' {
		return 0, false
	}
	luma, chroma := d.components[0].sampling, d.components[1].sampling
	if chroma != d.components[2].sampling || luma.X%chroma.X != 0 || luma.Y%chroma.Y != 0 {
		return 0, false
	}
	ratio, ok := map[image.Point]image.YCbCrSubsampleRatio{
		{1, 1}: image.YCbCrSubsampleRatio444, {2, 1}: image.YCbCrSubsampleRatio422, {2, 2}: image.YCbCrSubsampleRatio420,
		{1, 2}: image.YCbCrSubsampleRatio440, {4, 1}: image.YCbCrSubsampleRatio411, {4, 2}: image.YCbCrSubsampleRatio410,
	}[image.Pt(luma.X/chroma.X, luma.Y/chroma.Y)]
	return ratio, ok
}

func (d *Decoder) picture() image.Image {
	bounds := image.Rect(0, 0, divideUp(d.size.X*d.kept, blockSide), divideUp(d.size.Y*d.kept, blockSide))
	luma, lumaStride := d.plane(d.components[0])
	ratio, coloured := d.subsampling()
	if !coloured {
		return &image.Gray{Pix: luma, Stride: lumaStride, Rect: bounds}
	}
	blue, chromaStride := d.plane(d.components[1])
	red, _ := d.plane(d.components[2])
	return &image.YCbCr{Y: luma, Cb: blue, Cr: red, YStride: lumaStride, CStride: chromaStride, SubsampleRatio: ratio, Rect: bounds}
}

// plane turns each block's frequencies into as many pixels, by the inverse cosine transform.
func (d *Decoder) plane(c component) (pixels []uint8, stride int) {
	const middleGrey = 128.5 // the half rounds
	side, waves := d.kept, cosines(d.kept)
	var steps [blockSize]float32
	for i, slot := range d.slots {
		if slot >= 0 {
			steps[slot] = float32(d.quantizers[c.quantizer][i])
		}
	}
	pixels, stride = make([]uint8, len(c.coefficients)), c.blocks.X*side
	for index := range c.blocks.X * c.blocks.Y {
		var rows [blockSide][blockSide]float32 // by column and vertical frequency
		coefficients := c.coefficients[index*side*side:]
		for v := range side {
			for u, coefficient := range coefficients[v*side:][:side] {
				amplitude := float32(coefficient) * steps[v*side+u]
				for x := range side {
					rows[x][v] += amplitude * waves[x][u]
				}
			}
		}
		corner := index/c.blocks.X*side*stride + index%c.blocks.X*side
		for y := range side {
			for x := range side {
				value := float32(middleGrey)
				for v := range side {
					value += rows[x][v] * waves[y][v]
				}
				pixels[corner+y*stride+x] = uint8(min(max(int32(value), 0), math.MaxUint8))
			}
		}
	}
	return pixels, stride
}

// cosines returns each frequency's share in each pixel.
func cosines(side int) (waves [blockSide][blockSide]float32) {
	for x := range side {
		for u := range side {
			waves[x][u] = float32(math.Cos(float64((2*x+1)*u)*math.Pi/float64(2*side)) / 2)
		}
		waves[x][0] /= math.Sqrt2
	}
	return waves
}

package memory

import "runtime"

// ReserveStack grows a new goroutine's stack to the size that a turn or a send needs. Left to
// grow by itself, the stack is moved when it is full of frames, each of which Go must then adjust.
//
//go:noinline
func ReserveStack() {
	var room [8 << 10]byte
	runtime.KeepAlive(&room)
}

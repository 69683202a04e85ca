package cli

import (
	"encoding/binary"
	"testing"
)

func TestFreeSpaceIsAdviceBeforeItFails(t *testing.T) {
	for megabytes, want := range map[float64]string{0: "failed", 9: "failed", 10: "advice", 199: "advice", 200: "ok", 1 << 33: "ok"} {
		if got := new(app).judge(judgeFreeSpace("/data", megabytes)); got.Status != want {
			t.Errorf("%v MB: got %+v, want %s", megabytes, got, want)
		}
	}
}

func TestSilentWAVStatesItsLength(t *testing.T) {
	header := []byte(silentWAV)
	if file, data := binary.LittleEndian.Uint32(header[4:]), binary.LittleEndian.Uint32(header[40:]); len(header) != 44 || file != wavBytes+36 || data != wavBytes {
		t.Errorf("a header of %d bytes gives the lengths %d and %d", len(header), file, data)
	}
}

package wire

import (
	"context"
	"errors"
	"testing"

	"lull/bot/contract"
)

func TestOnlyOneHugeResultIsInMemoryAtATime(t *testing.T) {
	impatient, cancel := context.WithCancel(t.Context())
	cancel()
	write := func(size int) error {
		buffer := NewBuffer(impatient)
		defer buffer.Release()
		_, err := buffer.Write(make([]byte, size))
		return err
	}
	huge := NewBuffer(t.Context())
	if _, err := huge.Write(make([]byte, MaxResultBytes)); err != nil {
		t.Fatal(err)
	}
	if _, err := huge.Write([]byte("x")); !errors.Is(err, contract.ErrTooLarge) {
		t.Errorf("one byte past the limit: %v", err)
	}
	if err := write(200 << 10); err != nil {
		t.Errorf("a smaller result had to wait: %v", err)
	}
	if err := write(1 << 20); !errors.Is(err, context.Canceled) {
		t.Errorf("a second huge result did not wait: %v", err)
	}
	huge.Release()
	if err := write(1 << 20); err != nil {
		t.Errorf("after the first was released: %v", err)
	}
}

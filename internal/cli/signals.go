package cli

import (
	"context"
	"os"
	"os/signal"
	"sync"
	"syscall"

	"lull/internal/crash"
)

// untilSignal returns a context that the first SIGTERM or SIGINT ends. A second one calls abort.
func untilSignal(ctx context.Context, abort func()) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(ctx)
	stop := onSignal(func() {
		if ctx.Err() != nil {
			abort()
		}
		cancel()
	}, os.Interrupt, syscall.SIGTERM)
	return ctx, func() {
		stop()
		cancel()
	}
}

// onSignal calls handle for each signal of these kinds, until release.
func onSignal(handle func(), kinds ...os.Signal) (release func()) {
	signals := make(chan os.Signal, len(kinds))
	signal.Notify(signals, kinds...)
	var handling sync.WaitGroup
	handling.Go(crash.Guarded(func() {
		for range signals {
			handle()
		}
	}))
	return func() {
		signal.Ignore(kinds...) // a late one must not spoil a clean exit
		close(signals)
		handling.Wait()
	}
}

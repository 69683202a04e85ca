package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"lull/internal/crash"
)

// untilSignal returns a context that the first SIGTERM or SIGINT ends. A second one calls abort.
func untilSignal(ctx context.Context, abort func()) (_ context.Context, release func()) {
	ctx, cancel := context.WithCancel(ctx)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		defer crash.Guard()
		for range signals {
			if ctx.Err() != nil {
				abort()
			}
			cancel()
		}
	}()
	return ctx, func() {
		signal.Stop(signals)
		signal.Ignore(os.Interrupt, syscall.SIGTERM) // a late one must not spoil a clean exit
		close(signals)
		cancel()
	}
}

// onHangUp calls reload for each SIGHUP, until release.
func onHangUp(reload func()) (release func()) {
	signals := make(chan os.Signal, 1)
	done := make(chan struct{})
	signal.Notify(signals, syscall.SIGHUP)
	go func() {
		defer crash.Guard()
		defer close(done)
		for range signals {
			reload()
		}
	}()
	return func() {
		signal.Ignore(syscall.SIGHUP) // a late one must not spoil a clean exit
		close(signals)
		<-done
	}
}

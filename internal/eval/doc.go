// Package eval scores a real model through the built binary, and times lull beside the bare server.
// Its tests need the build tag eval. `make eval` runs them, and `make eval-voice` runs the one for voice notes.
package eval

// Package eval scores a real model through the built binary, and times lull beside the bare server.
// Its tests need the build tag eval, and `make eval` runs them.
package eval

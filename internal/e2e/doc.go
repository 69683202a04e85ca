// Package e2e tests the built binary against fake platforms, on Unix.
//
// LULL_TEST_BINARY replaces the binary that the tests build with a command
// line, such as "qemu-arm /path/to/lull". LULL_TEST_MODEL_URL is the base URL
// of a real model server, without which the tests that need one are skipped.
package e2e

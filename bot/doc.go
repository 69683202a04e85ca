// Package bot is lull's core: it takes messages in, runs one turn for each
// burst, and delivers the outbox. It names no platform and no model server;
// adapters implement Platform and Model. They live in this module, since they
// give their errors a class from internal/failure.
package bot

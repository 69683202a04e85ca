// Package bot is lull's durable core: it takes messages in, runs one turn for
// each burst, and delivers the outbox. It names no platform and no model server.
// Adapters implement Platform and Model, in this module or any other, and give
// their errors a class with package lull/bot/failure.
package bot

package discord

import "sync"

const cacheSize = 256

// cache remembers a bounded number of things that can be asked for again.
// It is safe for concurrent use, and its zero value is ready.
type cache[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]V
}

func (c *cache[K, V]) get(key K) (value V, known bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	value, known = c.entries[key]
	return value, known
}

func (c *cache[K, V]) put(key K, value V) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.entries == nil {
		c.entries = map[K]V{}
	}
	c.entries[key] = value
	for other := range c.entries { // in random order
		if len(c.entries) <= cacheSize {
			break
		}
		if other != key {
			delete(c.entries, other)
		}
	}
}

func (c *cache[K, V]) remove(key K) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, key)
}

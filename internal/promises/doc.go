// Package promises holds only tests. They show that what a release offered is
// still there, and that a database which it wrote opens whole.
package promises

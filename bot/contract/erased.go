package contract

import (
	"crypto/sha256"
	"fmt"
	"strings"
)

// ErasedResult stands for a result whose words were erased.
const ErasedResult = "The call was made. Its details have been erased since."

// ErasedArguments returns what stays of a call's arguments when their words are erased:
// a checksum, by which the same call is still recognised.
func ErasedArguments(arguments string) string {
	const opening, form, sumBytes = `{"erased":"`, `{"erased":"00000000"}`, 4
	if len(arguments) == len(form) && strings.HasPrefix(arguments, opening) {
		return arguments
	}
	sum := sha256.Sum256([]byte(arguments))
	return fmt.Sprintf(`%s%x"}`, opening, sum[:sumBytes])
}

// Had reports whether the call was made with these arguments, even if they have been erased since.
func (c Call) Had(arguments string) bool {
	return c.Arguments == arguments || c.Arguments == ErasedArguments(arguments)
}

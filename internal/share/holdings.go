package share

// Holdings count how much each chat and each person holds. The zero value is ready. It is not safe for concurrent use.
type Holdings struct {
	total         int64
	chats, people map[Who]int64
}

// anywhere stands for a person in all their chats, since anyone can start more groups. Work for nobody counts by its chat.
func (w Who) anywhere() Who {
	if w.Person != "" {
		w.Chat = ""
	}
	return w
}

// Add counts an amount as held, or as given back if it is negative.
func (h *Holdings) Add(who Who, amount int64) {
	if h.chats == nil {
		h.chats, h.people = map[Who]int64{}, map[Who]int64{}
	}
	h.total += amount
	add(h.chats, who.Everyone(), amount)
	add(h.people, who.anywhere(), amount)
}

func add(held map[Who]int64, who Who, amount int64) {
	if sum := held[who] + amount; sum == 0 {
		delete(held, who)
	} else {
		held[who] = sum
	}
}

// Total is what all hold together.
func (h *Holdings) Total() int64 { return h.total }

// OfChat is what everyone in a person's chat holds together.
func (h *Holdings) OfChat(who Who) int64 { return h.chats[who.Everyone()] }

// OfPerson is what a person holds in all their chats.
func (h *Holdings) OfPerson(who Who) int64 { return h.people[who.anywhere()] }

// Allow reports whether someone may have an amount more of a whole. Beyond their first part, a person holds
// at most a third and a group two thirds, so that those who never let go leave room for the others.
func (h *Holdings) Allow(who Who, amount, whole int64) bool {
	fits := func(held, share int64) bool { return held == 0 || held+amount <= share }
	return fits(h.OfPerson(who), whole/3) && fits(h.OfChat(who), whole*2/3)
}

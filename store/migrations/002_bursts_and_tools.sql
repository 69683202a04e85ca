ALTER TABLE accounts ADD COLUMN name TEXT NOT NULL DEFAULT ''; -- what people call the bot

ALTER TABLE conversations ADD COLUMN title    TEXT NOT NULL DEFAULT '';   -- a group's title, or a person's name
ALTER TABLE conversations ADD COLUMN opening  TEXT NOT NULL DEFAULT '';   -- a thread's first message
ALTER TABLE conversations ADD COLUMN parent   TEXT NOT NULL DEFAULT '';   -- the chat that a thread belongs to
ALTER TABLE conversations ADD COLUMN person   TEXT NOT NULL DEFAULT '';   -- who spoke to lull last
ALTER TABLE conversations ADD COLUMN cut_turn INTEGER NOT NULL DEFAULT 0; -- turns up to this one no longer fit the prompt

ALTER TABLE messages ADD COLUMN burst INTEGER NOT NULL DEFAULT 0; -- the key to its journal; 0 if it has none
ALTER TABLE messages ADD COLUMN scopes TEXT NOT NULL DEFAULT '';  -- other IDs that an allow list may name
ALTER TABLE messages ADD COLUMN stamp TEXT NOT NULL DEFAULT '';   -- the date and time that the model saw with it

ALTER TABLE dead_letters ADD COLUMN burst  INTEGER NOT NULL DEFAULT 0;
ALTER TABLE dead_letters ADD COLUMN person TEXT NOT NULL DEFAULT ''; -- whose answer it is; empty if that is not known

-- A timer now belongs to a burst, and in a group each asker has their own.
UPDATE messages SET burst = (
    SELECT min(other.id) FROM messages AS other JOIN conversations AS c ON c.id = other.conversation
    WHERE other.state = 'waiting' AND other.conversation = messages.conversation AND (NOT c.is_group OR other.author = messages.author)
) WHERE state = 'waiting';

ALTER TABLE timers RENAME TO old_timers;
DROP INDEX timers_due;

-- A row lives from a burst's first message until nothing of it is left to answer.
CREATE TABLE timers (
    conversation INTEGER NOT NULL REFERENCES conversations,
    asker        TEXT NOT NULL,    -- empty in a private chat
    place        INTEGER NOT NULL, -- an asker's bursts are answered in this order
    account      INTEGER NOT NULL,
    burst        INTEGER NOT NULL,
    version      INTEGER NOT NULL, -- rises whenever what is to be answered changes
    fence        INTEGER NOT NULL, -- of the turn that claimed it and has not ended; else 0
    due          INTEGER NOT NULL,
    due_set      INTEGER NOT NULL,
    final        INTEGER NOT NULL, -- the cap ends its window
    final_turn   INTEGER NOT NULL, -- new messages do not outdate the turn that has claimed it
    sealed       INTEGER NOT NULL, -- an effect has started, so it takes no more messages
    opened       INTEGER NOT NULL,
    latest       INTEGER NOT NULL,
    typist       TEXT NOT NULL,
    typing_until INTEGER NOT NULL,
    started      INTEGER NOT NULL, -- a turn has claimed this window
    restarts     INTEGER NOT NULL, -- replies discarded or replaced in a row
    failures     INTEGER NOT NULL, -- attempts that count against the retry schedule
    crashes      INTEGER NOT NULL, -- those of them that were leases left to expire
    attempts     TEXT NOT NULL,    -- JSON; all of them
    retry_at     INTEGER NOT NULL, -- the end of the backoff; a try before it is free
    not_before   INTEGER NOT NULL, -- Retry-After
    told_late    INTEGER NOT NULL,
    question     INTEGER NOT NULL, -- the call that waits for a yes, or has one and has not started
    replaces     TEXT NOT NULL,    -- the key of the reply that its messages crossed
    draft        TEXT NOT NULL,    -- the key of the message that shows its answer so far
    PRIMARY KEY (conversation, asker, place)
) STRICT, WITHOUT ROWID;
CREATE INDEX timers_due ON timers (account, due);

INSERT INTO timers
SELECT t.conversation, iif(c.is_group, m.author, ''), 0, t.account, m.burst, c.version, iif(c.holder = '', 0, c.fence),
    t.due, t.due_set, t.final, 0, 0, t.opened, t.latest, t.typist, t.typing_until, t.started,
    t.restarts, t.failures, t.crashes, t.attempts, t.retry_at, t.not_before, t.told_late, 0, '', ''
FROM old_timers AS t JOIN conversations AS c ON c.id = t.conversation
    JOIN messages AS m ON m.conversation = t.conversation AND m.state = 'waiting' AND m.id = m.burst;
DROP TABLE old_timers;
ALTER TABLE conversations DROP COLUMN version;

ALTER TABLE outbox ADD COLUMN role       TEXT NOT NULL DEFAULT '';   -- empty for a plain answer or notice
ALTER TABLE outbox ADD COLUMN rank       INTEGER NOT NULL DEFAULT 0; -- among conversations, the lowest goes first
ALTER TABLE outbox ADD COLUMN person     TEXT NOT NULL DEFAULT '';   -- whom it is for
ALTER TABLE outbox ADD COLUMN target     TEXT NOT NULL DEFAULT '';   -- the key of the part that it edits or removes
ALTER TABLE outbox ADD COLUMN buttons    TEXT NOT NULL DEFAULT '';
ALTER TABLE outbox ADD COLUMN unrendered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE outbox ADD COLUMN yields     INTEGER NOT NULL DEFAULT 0; -- later parts may overtake it
ALTER TABLE outbox ADD COLUMN left_at    INTEGER NOT NULL DEFAULT 0; -- when its last try began
ALTER TABLE outbox ADD COLUMN first_try_at INTEGER NOT NULL DEFAULT 0; -- when the first of those that count began
DROP INDEX outbox_due;
CREATE INDEX outbox_due ON outbox (account, rank, due) WHERE state IN ('waiting', 'sending');

-- The latest reply to each asker, for as long as a message may cross it.
CREATE TABLE replies (
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    person       TEXT NOT NULL,
    key          TEXT NOT NULL,    -- of its first part
    turn         INTEGER NOT NULL,
    restarts     INTEGER NOT NULL,
    replaceable  INTEGER NOT NULL,
    crossable    INTEGER NOT NULL, -- no command has come since
    not_before   INTEGER NOT NULL, -- the earliest that it can have appeared, by the platform's clock
    PRIMARY KEY (conversation, person)
) STRICT, WITHOUT ROWID;

-- The journal: what was read in a burst's files, and its tool calls. Their turn
-- is 0 until they join the history.
CREATE TABLE readings (
    id           INTEGER PRIMARY KEY,
    conversation INTEGER NOT NULL REFERENCES conversations,
    burst        INTEGER NOT NULL,
    turn         INTEGER NOT NULL DEFAULT 0,
    ref          TEXT NOT NULL,
    text         TEXT NOT NULL,
    note         TEXT NOT NULL -- what the chat is told of it
) STRICT;
CREATE INDEX readings_burst ON readings (burst);
CREATE INDEX readings_turn ON readings (conversation, turn);

CREATE TABLE pictures (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    reading    INTEGER NOT NULL REFERENCES readings ON DELETE CASCADE,
    media_type TEXT NOT NULL,
    data       BLOB NOT NULL
) STRICT;
CREATE INDEX pictures_reading ON pictures (reading);

CREATE TABLE calls (
    id           INTEGER PRIMARY KEY AUTOINCREMENT, -- a button names it, so it is never used again
    conversation INTEGER NOT NULL REFERENCES conversations,
    burst        INTEGER NOT NULL,
    turn         INTEGER NOT NULL DEFAULT 0,
    person       TEXT NOT NULL,
    round        INTEGER NOT NULL, -- the same for the calls of one model response
    said         TEXT NOT NULL,    -- the text of that response
    model_id     TEXT NOT NULL,
    tool         TEXT NOT NULL,
    arguments    TEXT NOT NULL,
    echo         TEXT NOT NULL,
    is_effect    INTEGER NOT NULL,
    is_untrusted INTEGER NOT NULL,
    state        TEXT NOT NULL,    -- asked, approved, declined, dropped, started, done, failed or unknown
    result       TEXT NOT NULL,
    question     TEXT NOT NULL DEFAULT '', -- the key of the part that asks for a yes
    at           INTEGER NOT NULL
) STRICT;
CREATE INDEX calls_burst ON calls (burst);
CREATE INDEX calls_turn ON calls (conversation, turn);

CREATE TABLE facts (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER NOT NULL REFERENCES conversations,
    text         TEXT NOT NULL
) STRICT;
CREATE INDEX facts_conversation ON facts (conversation);

CREATE TABLE reminders (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER NOT NULL REFERENCES conversations,
    account      INTEGER NOT NULL,
    person       TEXT NOT NULL,
    scopes       TEXT NOT NULL, -- the IDs by which the person may have been let in
    text         TEXT NOT NULL,
    reply_to     TEXT NOT NULL,
    due          INTEGER NOT NULL,
    wall         TEXT NOT NULL, -- its first time, by the clocks of its zone
    zone         TEXT NOT NULL,
    repeat       TEXT NOT NULL
) STRICT;
CREATE INDEX reminders_due ON reminders (account, due);

-- Those who have spoken to lull and were let in.
CREATE TABLE people (
    account  INTEGER NOT NULL REFERENCES accounts,
    person   TEXT NOT NULL,
    name     TEXT NOT NULL DEFAULT '',
    hint     TEXT NOT NULL DEFAULT '', -- their language, as the platform last gave it
    language TEXT NOT NULL DEFAULT '', -- their own choices
    zone     TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (account, person)
) STRICT, WITHOUT ROWID;

-- The last few people and groups that were turned away.
CREATE TABLE knocks (
    id       INTEGER PRIMARY KEY,
    account  INTEGER NOT NULL REFERENCES accounts,
    who      TEXT NOT NULL,
    name     TEXT NOT NULL,
    is_group INTEGER NOT NULL,
    at       INTEGER NOT NULL
) STRICT;

-- Times are Unix milliseconds. Order comes from IDs, never from times. Beside
-- each deadline stands the time it was set, which shows a clock that went back.

-- One bot on one platform.
CREATE TABLE accounts (
    id             INTEGER PRIMARY KEY,
    platform       TEXT NOT NULL,
    bot            TEXT NOT NULL,
    listening      INTEGER NOT NULL DEFAULT 0, -- still set when a listener starts: the last one crashed
    alerted_letter INTEGER NOT NULL DEFAULT 0, -- the newest dead letter that its owners know of
    alerted_at     INTEGER NOT NULL DEFAULT 0,
    UNIQUE (platform, bot)
) STRICT;

CREATE TABLE conversations (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    account       INTEGER NOT NULL REFERENCES accounts,
    chat          TEXT NOT NULL,
    topic         TEXT NOT NULL,
    is_group      INTEGER NOT NULL,
    moved_from    TEXT NOT NULL DEFAULT '',   -- the chat's former ID
    version       INTEGER NOT NULL DEFAULT 0, -- rises whenever what is to be answered changes
    fence         INTEGER NOT NULL DEFAULT 0, -- rises with each claim, and numbers the turn
    holder        TEXT NOT NULL DEFAULT '',
    lease_expires INTEGER NOT NULL DEFAULT 0,
    lease_set     INTEGER NOT NULL DEFAULT 0,
    model         TEXT NOT NULL DEFAULT '',
    prompt        TEXT NOT NULL DEFAULT '',
    summary       TEXT NOT NULL DEFAULT '',
    summary_turn  INTEGER NOT NULL DEFAULT 0, -- turns up to this one are out of the prompt
    UNIQUE (account, chat, topic)
) STRICT;

-- A settled message has no text left. It stays so that a repeat is recognised.
CREATE TABLE messages (
    id           INTEGER PRIMARY KEY,
    conversation INTEGER NOT NULL REFERENCES conversations,
    platform_id  TEXT,                       -- the inbound idempotency key; NULL for an answer
    state        TEXT NOT NULL,              -- waiting, history, context, dead or settled
    turn         INTEGER NOT NULL DEFAULT 0, -- history: the fence of the turn that answered it
    letter       INTEGER NOT NULL DEFAULT 0, -- dead: its dead letter
    is_answer    INTEGER NOT NULL DEFAULT 0,
    author       TEXT NOT NULL DEFAULT '',
    author_name  TEXT NOT NULL DEFAULT '',
    text         TEXT NOT NULL DEFAULT '',
    quote        TEXT NOT NULL DEFAULT '',
    files        TEXT NOT NULL DEFAULT '',   -- JSON
    file_text    TEXT NOT NULL DEFAULT '',   -- what the turn read in the files
    sent         INTEGER NOT NULL DEFAULT 0, -- by the platform's clock
    at           INTEGER NOT NULL
) STRICT;
CREATE UNIQUE INDEX messages_key ON messages (conversation, platform_id);
CREATE INDEX messages_waiting ON messages (conversation) WHERE state = 'waiting';
CREATE INDEX messages_history ON messages (conversation, turn) WHERE state = 'history';
CREATE INDEX messages_context ON messages (conversation) WHERE state = 'context';

-- A row lives from a burst's first message until nothing is left to answer.
CREATE TABLE timers (
    conversation INTEGER PRIMARY KEY REFERENCES conversations,
    account      INTEGER NOT NULL,
    due          INTEGER NOT NULL,
    due_set      INTEGER NOT NULL,
    final        INTEGER NOT NULL,
    opened       INTEGER NOT NULL,
    latest       INTEGER NOT NULL,
    typist       TEXT NOT NULL,
    typing_until INTEGER NOT NULL,
    started      INTEGER NOT NULL, -- a turn has claimed this window
    restarts     INTEGER NOT NULL, -- replies discarded in a row
    failures     INTEGER NOT NULL, -- attempts that count against the retry schedule
    crashes      INTEGER NOT NULL, -- those of them that were leases left to expire
    attempts     TEXT NOT NULL,    -- JSON; all of them
    retry_at     INTEGER NOT NULL, -- the end of the backoff; a try before it is free
    not_before   INTEGER NOT NULL, -- Retry-After
    told_late    INTEGER NOT NULL
) STRICT;
CREATE INDEX timers_due ON timers (account, due);

CREATE TABLE outbox (
    id           INTEGER PRIMARY KEY,
    key          TEXT NOT NULL UNIQUE,
    conversation INTEGER NOT NULL REFERENCES conversations,
    account      INTEGER NOT NULL,
    state        TEXT NOT NULL,              -- waiting, sending, sent or dead
    is_notice    INTEGER NOT NULL,
    is_apology   INTEGER NOT NULL,           -- the notice tells of dead parts
    text         TEXT NOT NULL,              -- emptied once sent
    format       TEXT NOT NULL,
    reply_to     TEXT NOT NULL,
    follows      TEXT NOT NULL,              -- the platform's ID of the last message that it answers
    due          INTEGER NOT NULL,           -- sending: when the lease expires
    due_set      INTEGER NOT NULL,
    holder       TEXT NOT NULL,              -- waiting: who queued it or tried it last
    fence        INTEGER NOT NULL DEFAULT 0,
    unsure       INTEGER NOT NULL DEFAULT 0, -- an earlier try may have arrived
    failures     INTEGER NOT NULL DEFAULT 0,
    attempts     TEXT NOT NULL DEFAULT '[]',
    letter       INTEGER NOT NULL DEFAULT 0,
    platform_id  TEXT NOT NULL DEFAULT '',
    at           INTEGER NOT NULL
) STRICT;
CREATE INDEX outbox_queue ON outbox (conversation) WHERE state IN ('waiting', 'sending');
CREATE INDEX outbox_due ON outbox (account, due) WHERE state IN ('waiting', 'sending');

CREATE TABLE dead_letters (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    account      INTEGER NOT NULL REFERENCES accounts,
    conversation INTEGER REFERENCES conversations, -- NULL if an event named none
    kind         TEXT NOT NULL,                    -- turn, send or event
    payload      TEXT NOT NULL,                    -- JSON
    error        TEXT NOT NULL,
    attempts     TEXT NOT NULL,                    -- JSON
    at           INTEGER NOT NULL
) STRICT;

CREATE TABLE cursors (
    account  INTEGER NOT NULL REFERENCES accounts,
    name     TEXT NOT NULL,
    position TEXT NOT NULL,
    PRIMARY KEY (account, name)
) STRICT, WITHOUT ROWID;

-- People let in by a code rather than by the configuration.
CREATE TABLE members (
    account  INTEGER NOT NULL REFERENCES accounts,
    person   TEXT NOT NULL,
    name     TEXT NOT NULL,
    is_owner INTEGER NOT NULL,
    PRIMARY KEY (account, person)
) STRICT, WITHOUT ROWID;

CREATE TABLE codes (
    account  INTEGER NOT NULL REFERENCES accounts,
    code     TEXT NOT NULL,
    is_owner INTEGER NOT NULL, -- an owner's code does not expire
    at       INTEGER NOT NULL,
    PRIMARY KEY (account, code)
) STRICT, WITHOUT ROWID;

-- Things that are said once in a period.
CREATE TABLE said (
    account   INTEGER NOT NULL REFERENCES accounts,
    key       TEXT NOT NULL,
    until     INTEGER NOT NULL,
    until_set INTEGER NOT NULL,
    PRIMARY KEY (account, key)
) STRICT, WITHOUT ROWID;

CREATE TABLE usage (
    day     TEXT NOT NULL, -- YYYY-MM-DD in local time
    account INTEGER NOT NULL,
    person  TEXT NOT NULL, -- empty for lull's own calls
    replies INTEGER NOT NULL,
    tokens  INTEGER NOT NULL,
    PRIMARY KEY (day, account, person)
) STRICT, WITHOUT ROWID;

CREATE TABLE activity (
    hour      INTEGER PRIMARY KEY, -- hours since 1970
    messages  INTEGER NOT NULL,
    replies   INTEGER NOT NULL,
    discarded INTEGER NOT NULL,
    failures  INTEGER NOT NULL
) STRICT;

ALTER TABLE timers RENAME TO bursts;

-- An exchange is a burst and its answer in the history, or a reminder that came.
ALTER TABLE messages      RENAME COLUMN turn TO exchange;
ALTER TABLE readings      RENAME COLUMN turn TO exchange;
ALTER TABLE calls         RENAME COLUMN turn TO exchange;
ALTER TABLE replies       RENAME COLUMN turn TO exchange;
ALTER TABLE conversations RENAME COLUMN summary_turn TO summary_through;
ALTER TABLE conversations RENAME COLUMN cut_turn TO cut_through;
ALTER TABLE conversations ADD COLUMN last_exchange INTEGER NOT NULL DEFAULT 0;
UPDATE conversations SET last_exchange = fence;

-- An erased message has no words left. Its key stays, so that a repeat is recognised.
UPDATE messages SET state = 'erased' WHERE state = 'settled';

ALTER TABLE messages ADD COLUMN is_aside INTEGER NOT NULL DEFAULT 0; -- in a group, it does not address lull

-- Each text says where it comes from. The earlier formats showed that only by how it began.
ALTER TABLE messages ADD COLUMN origin TEXT NOT NULL DEFAULT 'person'; -- person, model, or lull for a reminder
UPDATE messages SET origin = 'model', is_answer = 0 WHERE is_answer;

-- Dropping a column would rewrite every message, so one that is no longer needed is emptied and used again.
ALTER TABLE messages RENAME COLUMN is_answer TO is_forward; -- its text or files were written elsewhere

ALTER TABLE messages RENAME COLUMN file_text TO file_texts; -- JSON, or empty: what was read in each file, with its origin
UPDATE messages SET file_texts = CASE
    WHEN file_texts GLOB '[[]voice note] *' AND instr(file_texts, char(10) || '[file ') THEN json_array(
        json_object('origin', 'person',   'text', substr(file_texts, 1, instr(file_texts, char(10) || '[file ') - 1)),
        json_object('origin', 'document', 'text', substr(file_texts, instr(file_texts, char(10) || '[file ') + 1)))
    WHEN instr(file_texts, '[file ')        THEN json_array(json_object('origin', 'document', 'text', file_texts))
    WHEN instr(file_texts, '[voice note] ') THEN json_array(json_object('origin', 'person', 'text', file_texts))
    ELSE json_array(json_object('origin', 'lull', 'text', file_texts))
END WHERE file_texts != '';

ALTER TABLE readings ADD COLUMN origin TEXT NOT NULL DEFAULT 'lull';
UPDATE readings SET origin = 'document' WHERE text GLOB '[[]file *';
UPDATE readings SET origin = 'person' WHERE text GLOB '[[]voice note] *';

ALTER TABLE calls ADD COLUMN origin TEXT NOT NULL DEFAULT 'tool'; -- of the result
UPDATE calls SET origin = 'web' WHERE is_untrusted;
ALTER TABLE calls DROP COLUMN is_untrusted;
ALTER TABLE calls ADD COLUMN quoted   TEXT NOT NULL DEFAULT '';   -- the part of the result that people in the chat wrote
ALTER TABLE calls ADD COLUMN is_shown INTEGER NOT NULL DEFAULT 0; -- what was said before it has gone out ahead of the answer

-- Every part has a role, which decides how it is treated.
UPDATE outbox SET role = CASE WHEN NOT is_notice THEN 'answer' WHEN is_apology THEN 'apology' WHEN follows != '' THEN 'postscript' ELSE 'notice' END
WHERE role = '';
ALTER TABLE outbox DROP COLUMN is_notice;
ALTER TABLE outbox DROP COLUMN is_apology;

ALTER TABLE outbox ADD COLUMN about_letter INTEGER NOT NULL DEFAULT 0; -- the dead letter that an alert tells of
UPDATE outbox SET about_letter = CAST(follows AS INTEGER), follows = '' WHERE role = 'alert';
ALTER TABLE outbox ADD COLUMN pieces_sent INTEGER NOT NULL DEFAULT 0; -- how many messages of a long notice have arrived

-- The access lists that the last process to serve an account was configured with, as JSON. Empty if none has yet.
ALTER TABLE accounts ADD COLUMN access TEXT NOT NULL DEFAULT '';
ALTER TABLE accounts ADD COLUMN admissions TEXT NOT NULL DEFAULT '{}'; -- JSON: since when each listed ID and each member is let in

-- A replayed turn keeps its letter, without the payload, and its waiting messages keep the letter's ID.
-- So a limit that refuses them can put the letter back as it was.
ALTER TABLE dead_letters ADD COLUMN is_replayed INTEGER NOT NULL DEFAULT 0;
CREATE INDEX messages_dead ON messages (letter) WHERE state = 'dead';

-- Each replay or drop of a dead letter. A receipt holds nobody's words.
CREATE TABLE receipts (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    letter       INTEGER NOT NULL,
    is_drop      INTEGER NOT NULL,
    conversation INTEGER NOT NULL,
    messages     TEXT NOT NULL, -- JSON; the platform's IDs of a turn's messages
    part         TEXT NOT NULL, -- a send's key
    at           INTEGER NOT NULL
) STRICT;

-- A model that has failed or stayed silent, until a call to it works.
CREATE TABLE outages (
    server       TEXT NOT NULL,    -- a digest of its address
    model        TEXT NOT NULL,
    cause        TEXT NOT NULL,    -- quotes no chat; empty if it has only been silent
    since        INTEGER NOT NULL,
    seen         INTEGER NOT NULL, -- when it last showed
    paused_until INTEGER NOT NULL, -- Retry-After
    PRIMARY KEY (server, model)
) STRICT, WITHOUT ROWID;

-- A model call that is under way while the month's tokens are limited. Its estimate is in usage already.
CREATE TABLE reservations (
    id       INTEGER PRIMARY KEY,
    day      TEXT NOT NULL,    -- on which it is charged
    estimate INTEGER NOT NULL,
    ceiling  INTEGER NOT NULL, -- the most that it is taken to cost
    expires  INTEGER NOT NULL
) STRICT;

CREATE INDEX bursts_asker ON bursts (account, asker) WHERE asker != '';

-- Consent depends on who wrote each text. Where an earlier format did not record that, the author is empty.
ALTER TABLE messages ADD COLUMN quote_is_forward INTEGER NOT NULL DEFAULT 0;
ALTER TABLE messages ADD COLUMN is_restored      INTEGER NOT NULL DEFAULT 0; -- it was unanswered in the backup that this file was restored from
ALTER TABLE conversations ADD COLUMN title_author    TEXT NOT NULL DEFAULT '';
ALTER TABLE conversations ADD COLUMN opening_author  TEXT NOT NULL DEFAULT '';
ALTER TABLE conversations ADD COLUMN opening_is_forward INTEGER NOT NULL DEFAULT 0;
ALTER TABLE conversations ADD COLUMN summary_authors TEXT NOT NULL DEFAULT ''; -- the people whose words it sums up
ALTER TABLE reminders ADD COLUMN is_foreign INTEGER NOT NULL DEFAULT 0; -- the model wrote it after reading foreign text
ALTER TABLE calls  ADD COLUMN authors TEXT NOT NULL DEFAULT ''; -- the people whose words the result holds
ALTER TABLE facts  ADD COLUMN author  TEXT NOT NULL DEFAULT '';
UPDATE conversations AS c SET summary_authors = (SELECT coalesce(group_concat(author, ' '), '?')
    FROM (SELECT DISTINCT author FROM messages WHERE conversation = c.id AND state = 'history' AND author != '')) WHERE is_group AND summary != '';
UPDATE facts SET author = coalesce((SELECT person FROM calls WHERE conversation = facts.conversation AND result = 'Kept as fact ' || facts.id || '.' AND tool = 'remember'), '');

-- The people whose words a group's conversation may hold, each with the newest IDs, such as roles, by which they may be let in.
CREATE TABLE scopes (
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    person       TEXT NOT NULL,
    ids          TEXT NOT NULL,
    PRIMARY KEY (conversation, person)
) STRICT, WITHOUT ROWID;
INSERT OR IGNORE INTO scopes SELECT conversation, author, '' FROM messages WHERE author != '' AND conversation IN (SELECT id FROM conversations WHERE is_group);
INSERT OR REPLACE INTO scopes SELECT conversation, person, scopes FROM reminders WHERE scopes != '' ORDER BY id;
INSERT OR REPLACE INTO scopes SELECT conversation, author, scopes FROM messages WHERE scopes != '' ORDER BY id;
ALTER TABLE reminders DROP COLUMN scopes;
UPDATE messages SET scopes = '' WHERE scopes != '';
ALTER TABLE messages RENAME COLUMN scopes TO quote_author;

-- A long history is erased or moved in steps. It is out of sight from the first one.
ALTER TABLE conversations ADD COLUMN forgotten_through INTEGER NOT NULL DEFAULT 0; -- no exchange up to this one may be read
ALTER TABLE conversations ADD COLUMN afresh_through    INTEGER NOT NULL DEFAULT 0; -- no summary may reach back to this one
ALTER TABLE conversations ADD COLUMN revision          INTEGER NOT NULL DEFAULT 0; -- rises when words are taken out of its history
UPDATE conversations SET afresh_through = summary_through;

-- An erasure whose words may still be on the disk, or whose asker has not heard that they are gone.
CREATE TABLE erasures (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER UNIQUE REFERENCES conversations ON DELETE CASCADE, -- of a /forget; NULL stands for all other erasures
    person       TEXT NOT NULL DEFAULT '',  -- who asked
    state        TEXT NOT NULL,             -- erasing, erased or scrubbed
    told_late    INTEGER NOT NULL DEFAULT 0
) STRICT;

-- A group whose older history has yet to follow it to its new chat ID.
CREATE TABLE moves (
    source  INTEGER PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
    target  INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    through INTEGER NOT NULL -- the last exchange that moves
) STRICT;

-- These lead to the copies of erased words.
CREATE INDEX calls_tool ON calls (conversation, tool);
ALTER TABLE messages ADD COLUMN quote_id  TEXT NOT NULL DEFAULT ''; -- the platform's ID of the message that it quotes
ALTER TABLE messages ADD COLUMN edited_id TEXT NOT NULL DEFAULT ''; -- that of the message whose earlier form it is
CREATE INDEX messages_quoting ON messages (conversation, quote_id) WHERE quote_id != '';
CREATE INDEX messages_edited ON messages (conversation, edited_id) WHERE edited_id != '';

-- The model that lull has chosen on a server for which the configuration names none.
CREATE TABLE chosen_models (
    server TEXT PRIMARY KEY, -- a digest of its address
    model  TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The whole text of a document that was read, or of a page that a call could show only in part. It goes with that reading or call.
CREATE TABLE texts (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    reading     INTEGER REFERENCES readings ON DELETE CASCADE,
    call        INTEGER REFERENCES calls ON DELETE CASCADE,
    name        TEXT NOT NULL,
    origin      TEXT NOT NULL,
    is_cut      INTEGER NOT NULL, -- the reader stopped before its end
    is_abridged INTEGER NOT NULL, -- the history has only its beginning
    text        TEXT NOT NULL
) STRICT;
CREATE INDEX texts_reading ON texts (reading);
CREATE INDEX texts_call ON texts (call);

CREATE TABLE list_items (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation INTEGER NOT NULL REFERENCES conversations,
    list         TEXT NOT NULL,
    text         TEXT NOT NULL,
    author       TEXT NOT NULL,
    is_foreign   INTEGER NOT NULL, -- the model wrote it after reading foreign text
    addition     INTEGER NOT NULL  -- the ID of the first item that was added with it
) STRICT;
CREATE INDEX list_items_conversation ON list_items (conversation);

ALTER TABLE conversations ADD COLUMN listening TEXT NOT NULL DEFAULT ''; -- mentions, context or all; empty for the default
ALTER TABLE scopes ADD COLUMN has_talked INTEGER NOT NULL DEFAULT 0;     -- to lull, rather than only to the others
UPDATE scopes SET has_talked = 1 WHERE (conversation, person) IN (SELECT DISTINCT conversation, author FROM messages WHERE state != 'context' AND author != '');
CREATE INDEX scopes_person ON scopes (person) WHERE has_talked;

-- A task is a reminder whose text is a prompt. Each of its runs is a burst whose asker is 'task #ID', with one message.
ALTER TABLE reminders ADD COLUMN until     INTEGER NOT NULL DEFAULT 0;  -- no time comes after this one; 0 for no end
ALTER TABLE reminders ADD COLUMN notifies  TEXT NOT NULL DEFAULT '';    -- whom it is for, if that is not who set it
ALTER TABLE reminders ADD COLUMN last_at   INTEGER NOT NULL DEFAULT 0;  -- when it last rang, or opened a run
ALTER TABLE reminders ADD COLUMN is_task   INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reminders ADD COLUMN watch     TEXT NOT NULL DEFAULT '';    -- the address that each run looks at first
ALTER TABLE reminders ADD COLUMN is_paused INTEGER NOT NULL DEFAULT 0;
ALTER TABLE reminders ADD COLUMN outcome   TEXT NOT NULL DEFAULT '';    -- of the last run that has ended
ALTER TABLE reminders ADD COLUMN failures  INTEGER NOT NULL DEFAULT 0;  -- runs in a row
ALTER TABLE reminders ADD COLUMN tokens    INTEGER NOT NULL DEFAULT 0;  -- of all its runs
ALTER TABLE reminders ADD COLUMN said      TEXT NOT NULL DEFAULT '';    -- by the last run that spoke
CREATE TABLE watched_pages (
    task     INTEGER PRIMARY KEY REFERENCES reminders ON DELETE CASCADE,
    text     TEXT NOT NULL,    -- as the last look found it
    as_of    INTEGER NOT NULL, -- a calendar is listed as on that day
    previous TEXT              -- the text before that, while a run has yet to tell of the change
) STRICT;
ALTER TABLE messages ADD COLUMN task INTEGER NOT NULL DEFAULT 0;  -- whose run it is
ALTER TABLE outbox   ADD COLUMN task INTEGER NOT NULL DEFAULT 0;  -- set on a reminder, and on the first part of what a run says
ALTER TABLE outbox   ADD COLUMN ping TEXT NOT NULL DEFAULT '';    -- whom it notifies

-- People's bursts are read before the runs, however many of those are due.
DROP INDEX timers_due;
CREATE INDEX bursts_due ON bursts (account, asker BETWEEN 'task #' AND 'task $', due);

-- A file that is to be sent. It belongs to a part of the outbox, or to a call until that call's answer is committed.
CREATE TABLE uploads (
    id         INTEGER PRIMARY KEY,
    part       TEXT UNIQUE REFERENCES outbox (key) ON DELETE CASCADE,
    call       INTEGER REFERENCES calls ON DELETE CASCADE,
    kind       TEXT NOT NULL,
    name       TEXT NOT NULL,
    media_type TEXT NOT NULL,
    length     INTEGER NOT NULL, -- of a voice note, in milliseconds
    waveform   BLOB
) STRICT;
-- The bytes are apart, since SQLite would write them anew when the file passes from its call to a part.
CREATE TABLE upload_data (
    upload INTEGER PRIMARY KEY REFERENCES uploads ON DELETE CASCADE,
    data       BLOB NOT NULL
) STRICT;
CREATE INDEX uploads_call ON uploads (call) WHERE call IS NOT NULL;
ALTER TABLE outbox        ADD COLUMN call     INTEGER NOT NULL DEFAULT 0; -- that made its file
ALTER TABLE usage         ADD COLUMN pictures INTEGER NOT NULL DEFAULT 0;
ALTER TABLE conversations ADD COLUMN voice    TEXT NOT NULL DEFAULT '';   -- on or off; empty answers a voice note with one

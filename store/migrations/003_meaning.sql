ALTER TABLE conversations ADD COLUMN last_turn INTEGER NOT NULL DEFAULT 0; -- numbers the turns of the history
UPDATE conversations SET last_turn = fence;

ALTER TABLE messages ADD COLUMN is_aside    INTEGER NOT NULL DEFAULT 0; -- in a group, it does not address lull
ALTER TABLE messages ADD COLUMN is_reminder INTEGER NOT NULL DEFAULT 0; -- lull said it unasked

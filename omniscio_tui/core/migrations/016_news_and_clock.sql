-- Turns that have ended, and sessions that have asked for the owner, which runs and automations have yet to hear of.
CREATE TABLE session_news (serial INTEGER PRIMARY KEY AUTOINCREMENT, news BLOB NOT NULL);

-- What the clock read when a timer was set, which shows when it has been set back since.
ALTER TABLE timers ADD COLUMN set_at REAL NOT NULL DEFAULT 0;
CREATE INDEX timers_by_set_at ON timers (set_at);

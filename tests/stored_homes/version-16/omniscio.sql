CREATE TABLE pending_actions (
    id TEXT PRIMARY KEY,
    operation TEXT NOT NULL,
    arguments TEXT NOT NULL,
    title TEXT NOT NULL,
    details TEXT NOT NULL,
    costs_money INTEGER NOT NULL,
    basis TEXT NOT NULL,
    agent TEXT NOT NULL,
    asker TEXT NOT NULL,
    session_id TEXT NOT NULL,
    status TEXT NOT NULL,
    outcome TEXT NOT NULL,
    result TEXT NOT NULL,
    created_at REAL NOT NULL,
    settled_at REAL
, told INTEGER NOT NULL DEFAULT 0);
INSERT INTO pending_actions ("id", "operation", "arguments", "title", "details", "costs_money", "basis", "agent", "asker", "session_id", "status", "outcome", "result", "created_at", "settled_at", "told") VALUES ('act-d4f810bee5', 'login.enable', '{}', 'Start Omniscio by itself when you log in', '[{"label":"Why","text":"After this computer restarts, reminders cannot ring until Omniscio is opened again."},{"label":"Good to know","text":"Nothing can reach you while you are away from Omniscio, so reminders wait in your inbox until you are back. To get them by email or on your phone, see Integrations in Settings."}]', 0, '74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', 'chief', 'Omniscio', '', 'pending', '', 'null', 1898850600.0, NULL, 0);
INSERT INTO pending_actions ("id", "operation", "arguments", "title", "details", "costs_money", "basis", "agent", "asker", "session_id", "status", "outcome", "result", "created_at", "settled_at", "told") VALUES ('act-3826053d63', 'task.create', '{"text":"Buy twine"}', 'Add a task: Buy twine', '[]', 0, '74234e98afe7498fb5daf1f36ac2d78acc339464f950703b8c019892f982b90b', 'outside', 'An outside agent', '', 'pending', '', 'null', 1898850600.0, NULL, 0);
CREATE TABLE timers (id TEXT PRIMARY KEY, due REAL NOT NULL, operation TEXT NOT NULL, arguments TEXT NOT NULL, set_at REAL NOT NULL DEFAULT 0);
INSERT INTO timers ("id", "due", "operation", "arguments", "set_at") VALUES ('rem-ec11071df8', 1899023400.0, 'reminder.ring', '{"id":"rem-ec11071df8"}', 1898850600.0);
INSERT INTO timers ("id", "due", "operation", "arguments", "set_at") VALUES ('task-f476711b3a', 1899187200.0, 'task.announce', '{"id":"task-f476711b3a"}', 1898850600.0);
INSERT INTO timers ("id", "due", "operation", "arguments", "set_at") VALUES ('snooze', 1899023400.0, 'inbox.wake', '{}', 1898850600.0);
INSERT INTO timers ("id", "due", "operation", "arguments", "set_at") VALUES ('send:2180e491-a442-47e6-91bb-e61ef9153fc7', 1899109800.0, 'queue.send_due', '{"id":"2180e491-a442-47e6-91bb-e61ef9153fc7"}', 1898850600.0);
INSERT INTO timers ("id", "due", "operation", "arguments", "set_at") VALUES ('erase', 1899455400.0, 'session.erase_due', '{}', 1898850600.0);
INSERT INTO timers ("id", "due", "operation", "arguments", "set_at") VALUES ('job-c35da2cfaf', 1899446400.0, 'cron.fire', '{"id":"job-c35da2cfaf"}', 1898850600.0);
CREATE TABLE processes (pid INTEGER PRIMARY KEY, started REAL NOT NULL, root INTEGER NOT NULL);
CREATE TABLE projects (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    path TEXT NOT NULL,
    host TEXT NOT NULL,
    profile TEXT NOT NULL,
    built_in INTEGER NOT NULL,
    trusted INTEGER NOT NULL,
    hidden INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    section TEXT NOT NULL,
    position REAL NOT NULL,
    account TEXT NOT NULL,
    defaults TEXT NOT NULL
);
INSERT INTO projects ("id", "name", "path", "host", "profile", "built_in", "trusted", "hidden", "pinned", "section", "position", "account", "defaults") VALUES ('claude', 'Claude', '/stored/home/workspaces/claude', '', 'project', 1, 1, 0, 1, '', 0.0, '', '{}');
INSERT INTO projects ("id", "name", "path", "host", "profile", "built_in", "trusted", "hidden", "pinned", "section", "position", "account", "defaults") VALUES ('ask-page', 'Ask about this page', '/stored/home/workspaces/ask-page', '', 'page', 1, 1, 1, 0, '', 0.0, '', '{}');
INSERT INTO projects ("id", "name", "path", "host", "profile", "built_in", "trusted", "hidden", "pinned", "section", "position", "account", "defaults") VALUES ('ask', 'Ask Omniscio', '/stored/home/workspaces/ask', '', 'ask', 1, 1, 0, 1, '', 1.0, '', '{}');
INSERT INTO projects ("id", "name", "path", "host", "profile", "built_in", "trusted", "hidden", "pinned", "section", "position", "account", "defaults") VALUES ('3bec50ff8d', 'garden', '/stored/garden', '', 'project', 0, 1, 0, 0, '', 2.0, '', '{}');
INSERT INTO projects ("id", "name", "path", "host", "profile", "built_in", "trusted", "hidden", "pinned", "section", "position", "account", "defaults") VALUES ('chief', 'Chief of Staff', '/stored/home/workspaces/chief', '', 'chief', 1, 1, 0, 1, '', 2.0, '', '{}');
CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects,
    profile TEXT NOT NULL,
    title TEXT NOT NULL,
    named INTEGER NOT NULL,
    status TEXT NOT NULL,
    reason TEXT,
    detail TEXT NOT NULL,
    preview TEXT NOT NULL,
    hold TEXT NOT NULL,
    problem TEXT NOT NULL,
    unread INTEGER NOT NULL,
    visibility TEXT NOT NULL,
    origin TEXT NOT NULL,
    host TEXT NOT NULL,
    cwd TEXT NOT NULL,
    branch TEXT NOT NULL,
    account TEXT NOT NULL,
    config_dir TEXT NOT NULL,
    payer TEXT NOT NULL,
    claude_id TEXT NOT NULL,
    fork_pending INTEGER NOT NULL,
    resume_at TEXT NOT NULL,
    options TEXT NOT NULL,
    model TEXT NOT NULL,
    tasks TEXT NOT NULL,
    cost_usd REAL NOT NULL,
    context_tokens INTEGER NOT NULL,
    context_window INTEGER NOT NULL,
    pinned INTEGER NOT NULL,
    section TEXT NOT NULL DEFAULT '',
    position REAL,
    snoozed_until REAL,
    deleted_at REAL,
    created_at REAL NOT NULL,
    updated_at REAL NOT NULL
);
INSERT INTO sessions ("id", "project_id", "profile", "title", "named", "status", "reason", "detail", "preview", "hold", "problem", "unread", "visibility", "origin", "host", "cwd", "branch", "account", "config_dir", "payer", "claude_id", "fork_pending", "resume_at", "options", "model", "tasks", "cost_usd", "context_tokens", "context_window", "pinned", "section", "position", "snoozed_until", "deleted_at", "created_at", "updated_at") VALUES ('1689632206', '3bec50ff8d', 'project', 'Where does rhubarb go?', 0, 'needs_you', 'reply', '', 'Rhubarb likes shade.', '', '', 1, 'listed', 'user', '', '/stored/garden', '', '', '', 'API key …0000', '2ac63c51-36d7-468a-b8cc-61dbaa69bacb', 0, '', '{}', 'claude-opus-5-6', '[]', 0.012, 1001, 1000000, 0, '', NULL, NULL, NULL, 1898850600.0, 1898850600.0);
INSERT INTO sessions ("id", "project_id", "profile", "title", "named", "status", "reason", "detail", "preview", "hold", "problem", "unread", "visibility", "origin", "host", "cwd", "branch", "account", "config_dir", "payer", "claude_id", "fork_pending", "resume_at", "options", "model", "tasks", "cost_usd", "context_tokens", "context_window", "pinned", "section", "position", "snoozed_until", "deleted_at", "created_at", "updated_at") VALUES ('db9a580de6', '3bec50ff8d', 'aside', 'Is it a fruit?', 0, 'needs_you', 'reply', '', 'ok', '', '', 1, 'hidden', 'user', '', '/stored/garden', '', '', '', 'API key …0000', '0fe50389-3571-446b-8714-bf17e209ee99', 0, '', '{}', 'claude-opus-5-6', '[]', 0.006, 1001, 1000000, 0, '', NULL, NULL, NULL, 1898850600.0, 1898850600.0);
INSERT INTO sessions ("id", "project_id", "profile", "title", "named", "status", "reason", "detail", "preview", "hold", "problem", "unread", "visibility", "origin", "host", "cwd", "branch", "account", "config_dir", "payer", "claude_id", "fork_pending", "resume_at", "options", "model", "tasks", "cost_usd", "context_tokens", "context_window", "pinned", "section", "position", "snoozed_until", "deleted_at", "created_at", "updated_at") VALUES ('e86596d804', '3bec50ff8d', 'project', 'trellis', 1, 'idle', NULL, '', '', '', '', 0, 'listed', 'user', '', '/stored/garden/.claude/worktrees/trellis-0d32', 'trellis', '', '', '', '', 0, '', '{}', '', '[]', 0.0, 0, 0, 0, '', NULL, NULL, NULL, 1898850600.0, 1898850600.0);
INSERT INTO sessions ("id", "project_id", "profile", "title", "named", "status", "reason", "detail", "preview", "hold", "problem", "unread", "visibility", "origin", "host", "cwd", "branch", "account", "config_dir", "payer", "claude_id", "fork_pending", "resume_at", "options", "model", "tasks", "cost_usd", "context_tokens", "context_window", "pinned", "section", "position", "snoozed_until", "deleted_at", "created_at", "updated_at") VALUES ('5938b6007c', '3bec50ff8d', 'project', 'Tidy up', 1, 'needs_you', 'reply', '', 'ok', '', '', 1, 'listed', 'job:recipe-f672f7f1cc', '', '/stored/garden', '', '', '', 'API key …0000', 'e005544c-e08c-4166-8ee7-b8ea189ed311', 0, '', '{}', 'claude-opus-5-6', '[]', 0.006, 1001, 1000000, 0, '', NULL, NULL, NULL, 1898850600.0, 1898850600.0);
INSERT INTO sessions ("id", "project_id", "profile", "title", "named", "status", "reason", "detail", "preview", "hold", "problem", "unread", "visibility", "origin", "host", "cwd", "branch", "account", "config_dir", "payer", "claude_id", "fork_pending", "resume_at", "options", "model", "tasks", "cost_usd", "context_tokens", "context_window", "pinned", "section", "position", "snoozed_until", "deleted_at", "created_at", "updated_at") VALUES ('b0d4f49f70', 'ask', 'ask', 'What is the inbox?', 0, 'needs_you', 'reply', '', 'ok', '', '', 1, 'listed', 'user', '', '/stored/home/workspaces/ask', '', '', '', 'API key …0000', 'c10e9d09-0cfb-43d7-b0b7-febaf2b89c13', 0, '', '{}', 'claude-opus-5-6', '[]', 0.006, 1001, 1000000, 0, '', NULL, NULL, NULL, 1898850600.0, 1898850600.0);
INSERT INTO sessions ("id", "project_id", "profile", "title", "named", "status", "reason", "detail", "preview", "hold", "problem", "unread", "visibility", "origin", "host", "cwd", "branch", "account", "config_dir", "payer", "claude_id", "fork_pending", "resume_at", "options", "model", "tasks", "cost_usd", "context_tokens", "context_window", "pinned", "section", "position", "snoozed_until", "deleted_at", "created_at", "updated_at") VALUES ('873bd37c19', 'chief', 'chief', 'Good morning', 0, 'needs_you', 'reply', '', 'ok', '', '', 1, 'private', 'user', '', '/stored/home/workspaces/chief', '', '', '', 'API key …0000', '2b264680-dee6-4e22-a347-ebdf586e9818', 0, '', '{}', 'claude-opus-5-6', '[]', 0.006, 1001, 1000000, 0, '', NULL, NULL, NULL, 1898850600.0, 1898850600.0);
INSERT INTO sessions ("id", "project_id", "profile", "title", "named", "status", "reason", "detail", "preview", "hold", "problem", "unread", "visibility", "origin", "host", "cwd", "branch", "account", "config_dir", "payer", "claude_id", "fork_pending", "resume_at", "options", "model", "tasks", "cost_usd", "context_tokens", "context_window", "pinned", "section", "position", "snoozed_until", "deleted_at", "created_at", "updated_at") VALUES ('bb3fb1a467', '3bec50ff8d', 'project', 'Plant leeks', 0, 'needs_you', 'interrupted', 'Omniscio stopped while this session was working. Resume to carry on.', '', '', 'interrupted', 0, 'listed', 'user', '', '/stored/garden', '', '', '', 'API key …0000', '09a995f0-19d0-4fd2-b90f-f44b11391a39', 0, '', '{}', 'claude-opus-5-6', '[]', 0.006, 1001, 1000000, 0, '', NULL, NULL, NULL, 1898850600.0, 1898850600.0);
CREATE TABLE conversations (
    claude_id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE
) WITHOUT ROWID;
INSERT INTO conversations ("claude_id", "session_id") VALUES ('2ac63c51-36d7-468a-b8cc-61dbaa69bacb', '1689632206');
INSERT INTO conversations ("claude_id", "session_id") VALUES ('e005544c-e08c-4166-8ee7-b8ea189ed311', '5938b6007c');
INSERT INTO conversations ("claude_id", "session_id") VALUES ('2b264680-dee6-4e22-a347-ebdf586e9818', '873bd37c19');
INSERT INTO conversations ("claude_id", "session_id") VALUES ('c10e9d09-0cfb-43d7-b0b7-febaf2b89c13', 'b0d4f49f70');
INSERT INTO conversations ("claude_id", "session_id") VALUES ('09a995f0-19d0-4fd2-b90f-f44b11391a39', 'bb3fb1a467');
INSERT INTO conversations ("claude_id", "session_id") VALUES ('0fe50389-3571-446b-8714-bf17e209ee99', 'db9a580de6');
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    parent_id INTEGER,
    role TEXT NOT NULL,
    state TEXT NOT NULL,
    at REAL NOT NULL,
    uuid TEXT NOT NULL,
    attachments TEXT NOT NULL,
    text TEXT NOT NULL,
    tool TEXT,
    -- The whole call, when `tool` is clipped. It is last, so that reading a window never touches it.
    whole_tool TEXT
);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (1, '1689632206', 0, NULL, 'user', 'done', 1898850600.0, 'dfba6f90-b064-4a0d-95ee-c0223945f43e', '[]', 'Where does rhubarb go?', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (2, '1689632206', 1, NULL, 'tool', 'done', 1898850600.0, 'c2afda75-2a84-453a-8054-3eceec746e26', '[]', 'Dig the bed', '{"name":"TaskCreate","input":{"subject":"Dig the bed","description":"Dig"},"output":"Task #1 created successfully: Dig the bed"}', NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (3, '1689632206', 2, NULL, 'assistant', 'done', 1898850600.0, '5270373e-91e4-4350-8f15-6957b665d9a4', '[]', 'Rhubarb likes shade.', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (4, 'db9a580de6', 0, NULL, 'user', 'done', 1898850600.0, '4833da72-6d20-4269-857c-c742b49799c4', '[]', 'Is it a fruit?', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (5, 'db9a580de6', 1, NULL, 'assistant', 'done', 1898850600.0, '73fcea57-3da7-400c-bec5-82983a6d4312', '[]', 'ok', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (6, '1689632206', 3, NULL, 'tool', 'done', 1898850600.0, '', '[]', 'echo compost', '{"name":"Shell","input":{"command":"echo compost"},"output":"compost"}', NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (9, 'e86596d804', 0, NULL, 'notice', 'done', 1898850600.0, '', '[]', 'Working in a worktree of its own, on the branch trellis, from main.', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (10, '5938b6007c', 0, NULL, 'user', 'done', 1898850600.0, 'c390b04e-2e97-433b-9cc1-a4bd8c6074b1', '[]', 'Tidy', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (11, '5938b6007c', 1, NULL, 'assistant', 'done', 1898850600.0, '23bb7008-3747-44a9-ad10-bcd1c1851106', '[]', 'ok', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (12, 'b0d4f49f70', 0, NULL, 'user', 'done', 1898850600.0, 'ef12f6e7-c7d1-447f-bfec-055a337cb392', '[]', 'What is the inbox?', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (13, 'b0d4f49f70', 1, NULL, 'assistant', 'done', 1898850600.0, 'c6a59b5e-608f-483d-b29f-1c635ff4518c', '[]', 'ok', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (14, '873bd37c19', 0, NULL, 'user', 'done', 1898850600.0, 'd5a0bc9e-134e-4a4a-acfc-87b872bdc561', '[]', 'Good morning', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (15, '873bd37c19', 1, NULL, 'assistant', 'done', 1898850600.0, '88580f2a-d36e-4583-84f3-77480098036c', '[]', 'ok', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (16, 'bb3fb1a467', 0, NULL, 'user', 'done', 1898850600.0, '65695b67-29ce-4793-bc2f-48b12243da94', '[]', 'Plant leeks', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (17, 'bb3fb1a467', 1, NULL, 'tool', 'failed', 1898850600.0, '6d1881a1-8155-448a-9f49-e2140875d15a', '[]', 'beds.txt', '{"name":"Write","input":{"file_path":"/stored/garden/beds.txt","content":"leeks\n"},"output":"The user doesn''t want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, the new_string was NOT written to the file). STOP what you are doing and wait for the user to tell you how to proceed.","halt":"stopped"}', NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (18, 'bb3fb1a467', 2, NULL, 'notice', 'done', 1898850600.0, '', '[]', 'Withdrawn before it was answered: Write beds.txt', NULL, NULL);
INSERT INTO entries ("id", "session_id", "seq", "parent_id", "role", "state", "at", "uuid", "attachments", "text", "tool", "whole_tool") VALUES (19, 'bb3fb1a467', 3, NULL, 'notice', 'done', 1898850600.0, '', '[]', 'Interrupted.', NULL, NULL);
CREATE TABLE queued_messages (
    id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    text TEXT NOT NULL,
    context TEXT NOT NULL,
    literal INTEGER NOT NULL,
    attachments TEXT NOT NULL,
    send_at REAL,
    shown INTEGER NOT NULL,
    created_at REAL NOT NULL
);
INSERT INTO queued_messages ("id", "session_id", "text", "context", "literal", "attachments", "send_at", "shown", "created_at") VALUES ('2180e491-a442-47e6-91bb-e61ef9153fc7', '1689632206', 'And the leeks?', '', 0, '[]', 1899109800.0, 0, 1898850600.0);
CREATE TABLE requests (
    id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    outcome TEXT,
    request TEXT NOT NULL
);
INSERT INTO requests ("id", "session_id", "outcome", "request") VALUES ('req-38cdcc12dc', 'bb3fb1a467', 'withdrawn', '{"id":"req-38cdcc12dc","session_id":"bb3fb1a467","kind":"permission","tool":"Write","title":"Write beds.txt","body":"","diff":"","rules":["Edit(/**)"],"session_rules":["Edit(//stored/garden/**)"],"questions":[],"at":1898850600.0}');
CREATE TABLE drafts (session_id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE, text TEXT NOT NULL);
INSERT INTO drafts ("session_id", "text") VALUES ('1689632206', 'half a thought, café');
CREATE TABLE todos (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    key TEXT NOT NULL,
    text TEXT NOT NULL,
    status TEXT NOT NULL,
    PRIMARY KEY (session_id, key)
);
INSERT INTO todos ("session_id", "key", "text", "status") VALUES ('1689632206', '1', 'Dig the bed', 'pending');
CREATE TABLE costs (
    id INTEGER PRIMARY KEY,
    at REAL NOT NULL,
    session_id TEXT NOT NULL,
    project_id TEXT NOT NULL,
    origin TEXT NOT NULL,
    label TEXT NOT NULL,
    payer TEXT NOT NULL,
    model TEXT NOT NULL,
    usd REAL NOT NULL
);
INSERT INTO costs ("id", "at", "session_id", "project_id", "origin", "label", "payer", "model", "usd") VALUES (1, 1898850600.0, '1689632206', '3bec50ff8d', 'user', 'chat', 'API key …0000', 'claude-opus-5-6', 0.012);
INSERT INTO costs ("id", "at", "session_id", "project_id", "origin", "label", "payer", "model", "usd") VALUES (2, 1898850600.0, '1689632206', '3bec50ff8d', 'user', 'plain', 'API key …0000', 'claude-haiku-5-5', 1.50000000000000013964e-04);
INSERT INTO costs ("id", "at", "session_id", "project_id", "origin", "label", "payer", "model", "usd") VALUES (3, 1898850600.0, 'db9a580de6', '3bec50ff8d', 'user', 'chat', 'API key …0000', 'claude-opus-5-6', 0.006);
INSERT INTO costs ("id", "at", "session_id", "project_id", "origin", "label", "payer", "model", "usd") VALUES (4, 1898850600.0, '2a5ef75a6a', '3bec50ff8d', 'user', 'chat', 'API key …0000', 'claude-opus-5-6', 0.006);
INSERT INTO costs ("id", "at", "session_id", "project_id", "origin", "label", "payer", "model", "usd") VALUES (5, 1898850600.0, '5938b6007c', '3bec50ff8d', 'job:recipe-f672f7f1cc', 'chat', 'API key …0000', 'claude-opus-5-6', 0.006);
INSERT INTO costs ("id", "at", "session_id", "project_id", "origin", "label", "payer", "model", "usd") VALUES (6, 1898850600.0, 'b0d4f49f70', 'ask', 'user', 'chat', 'API key …0000', 'claude-opus-5-6', 0.006);
INSERT INTO costs ("id", "at", "session_id", "project_id", "origin", "label", "payer", "model", "usd") VALUES (7, 1898850600.0, '873bd37c19', 'chief', 'user', 'chat', 'API key …0000', 'claude-opus-5-6', 0.006);
INSERT INTO costs ("id", "at", "session_id", "project_id", "origin", "label", "payer", "model", "usd") VALUES (8, 1898850600.0, 'bb3fb1a467', '3bec50ff8d', 'user', 'chat', 'API key …0000', 'claude-opus-5-6', 0.006);
CREATE TABLE notices (
    id TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    sender TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    session_id TEXT NOT NULL,
    counts INTEGER NOT NULL,
    private INTEGER NOT NULL,
    at REAL NOT NULL
);
INSERT INTO notices ("id", "source", "sender", "title", "body", "session_id", "counts", "private", "at") VALUES ('notice-6ca3db7a98', 'digest', 'Omniscio', 'Daily digest, Mon 4 Mar', '0 finished, 0 failed, 2 waiting, 0 due today.
Cost since Sun 3 Mar 2030, 11:30 CET: about $0.00.

Waiting for you
- Private items: 1
- Add a task: Buy twine (An outside agent)', '', 0, 1, 1898850600.0);
CREATE TABLE snoozed_rows (id TEXT PRIMARY KEY, until REAL NOT NULL, row TEXT NOT NULL DEFAULT '');
INSERT INTO snoozed_rows ("id", "until", "row") VALUES ('msg-145a4bf9ce', 1899023400.0, '{"id":"msg-145a4bf9ce","source":"email","title":"Water is off","sender":"committee@example.com","preview":"On Saturday.","status":"new","at":1898850600.0,"session_id":"","counts":true,"private":false}');
CREATE TABLE session_totals (
    project_id TEXT NOT NULL,
    archived INTEGER NOT NULL,
    waiting INTEGER NOT NULL,
    total INTEGER NOT NULL,
    PRIMARY KEY (project_id, archived, waiting)
) WITHOUT ROWID;
INSERT INTO session_totals ("project_id", "archived", "waiting", "total") VALUES ('3bec50ff8d', 0, 0, 1);
INSERT INTO session_totals ("project_id", "archived", "waiting", "total") VALUES ('3bec50ff8d', 0, 1, 3);
INSERT INTO session_totals ("project_id", "archived", "waiting", "total") VALUES ('3bec50ff8d', 1, 0, 0);
INSERT INTO session_totals ("project_id", "archived", "waiting", "total") VALUES ('3bec50ff8d', 1, 1, 0);
INSERT INTO session_totals ("project_id", "archived", "waiting", "total") VALUES ('ask', 0, 0, 0);
INSERT INTO session_totals ("project_id", "archived", "waiting", "total") VALUES ('ask', 0, 1, 1);
CREATE TABLE jobs (
    id TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    schedule TEXT NOT NULL,
    time_zone TEXT NOT NULL,
    "trigger" TEXT NOT NULL,
    "when" TEXT NOT NULL,
    effect TEXT NOT NULL,
    allowance TEXT NOT NULL,
    payer TEXT NOT NULL,
    enabled INTEGER NOT NULL,
    stopped TEXT NOT NULL,
    failures INTEGER NOT NULL,
    next_at REAL,
    last_status TEXT
);
INSERT INTO jobs ("id", "kind", "name", "schedule", "time_zone", "trigger", "when", "effect", "allowance", "payer", "enabled", "stopped", "failures", "next_at", "last_status") VALUES ('job-c35da2cfaf', 'cron', 'Seed check', '0 9 * * 1', 'Europe/Paris', 'null', 'At 09:00 on Monday (Europe/Paris)', '{"kind":"inbox","title":"Sow","body":""}', '{}', '', 1, '', 0, 1899446400.0, NULL);
CREATE TABLE recipes (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    description TEXT NOT NULL,
    mode TEXT NOT NULL,
    parameters TEXT NOT NULL,
    steps TEXT NOT NULL,
    enabled INTEGER NOT NULL,
    last_status TEXT
);
INSERT INTO recipes ("id", "name", "description", "mode", "parameters", "steps", "enabled", "last_status") VALUES ('recipe-f672f7f1cc', 'Tidy up', '', 'one_session', '{}', '[{"prompt":"Tidy"}]', 1, 'done');
CREATE TABLE runs (
    id TEXT PRIMARY KEY,
    job_id TEXT NOT NULL,
    recipe_id TEXT NOT NULL,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    mode TEXT NOT NULL,
    project_id TEXT NOT NULL,
    allowance TEXT NOT NULL,
    payer TEXT NOT NULL,
    reason TEXT NOT NULL,
    cause TEXT NOT NULL,
    late INTEGER NOT NULL,
    status TEXT NOT NULL,
    outcome TEXT NOT NULL,
    cost_usd REAL NOT NULL,
    steps_done INTEGER NOT NULL,
    step_count INTEGER NOT NULL,
    started_at REAL NOT NULL,
    ended_at REAL
);
INSERT INTO runs ("id", "job_id", "recipe_id", "name", "kind", "mode", "project_id", "allowance", "payer", "reason", "cause", "late", "status", "outcome", "cost_usd", "steps_done", "step_count", "started_at", "ended_at") VALUES ('run-563adcf639', '', 'recipe-f672f7f1cc', 'Tidy up', 'recipe', 'one_session', '3bec50ff8d', '{}', 'API key …0000', 'Run by hand', '', 0, 'done', '', 0.006, 1, 1, 1898850600.0, 1898850600.0);
CREATE TABLE run_steps (
    id TEXT PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES runs ON DELETE CASCADE,
    position INTEGER NOT NULL,
    title TEXT NOT NULL,
    approval INTEGER NOT NULL,
    status TEXT NOT NULL,
    action_id TEXT NOT NULL,
    session_id TEXT NOT NULL,
    message_id TEXT NOT NULL,
    counted_usd REAL NOT NULL,
    limit_usd REAL, -- its session's cost at which the child that runs it stops
    text TEXT NOT NULL,
    context TEXT NOT NULL,
    answer TEXT
);
INSERT INTO run_steps ("id", "run_id", "position", "title", "approval", "status", "action_id", "session_id", "message_id", "counted_usd", "limit_usd", "text", "context", "answer") VALUES ('step-9f888d78c4', 'run-563adcf639', 0, 'Tidy', 0, 'done', '', '5938b6007c', 'c390b04e-2e97-433b-9cc1-a4bd8c6074b1', 0.006, 5.0, 'Tidy', '', 'ok');
CREATE TABLE run_spending (at REAL NOT NULL, usd REAL NOT NULL);
INSERT INTO run_spending ("at", "usd") VALUES (1898850600.0, 0.006);
CREATE TABLE arrivals (serial INTEGER PRIMARY KEY AUTOINCREMENT, item BLOB NOT NULL);
CREATE TABLE erased_conversations (claude_id TEXT PRIMARY KEY) WITHOUT ROWID;
INSERT INTO erased_conversations ("claude_id") VALUES ('125b5751-ce1f-4a95-8f96-12fdd5d7d1db');
CREATE TABLE bookmarks (
    id TEXT PRIMARY KEY,
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    entry_id INTEGER REFERENCES entries ON DELETE CASCADE,
    seq INTEGER,
    label TEXT NOT NULL
);
INSERT INTO bookmarks ("id", "session_id", "entry_id", "seq", "label") VALUES ('f527ab4131', '1689632206', NULL, NULL, 'The shady bed');
CREATE TABLE usage_limits (
    host TEXT NOT NULL,
    account TEXT NOT NULL,
    "window" TEXT NOT NULL,
    status TEXT NOT NULL,
    resets_at REAL,
    utilization REAL,
    seen_at REAL NOT NULL,
    PRIMARY KEY (host, account, "window")
);
CREATE TABLE search_stale (name TEXT NOT NULL, id INTEGER NOT NULL, PRIMARY KEY (name, id)) WITHOUT ROWID;
CREATE TABLE search_unembedded (
    name TEXT NOT NULL,
    id INTEGER NOT NULL,
    priority INTEGER NOT NULL,
    PRIMARY KEY (name, id)
) WITHOUT ROWID;
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('mail', 1, 1);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('memories', 1, 1);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('messages', 3, 1);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('messages', 5, 1);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('messages', 11, 1);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('messages', 13, 1);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('messages', 15, 1);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('messages', 1, 3);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('messages', 4, 3);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('messages', 10, 3);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('messages', 12, 3);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('messages', 14, 3);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('messages', 16, 3);
INSERT INTO search_unembedded ("name", "id", "priority") VALUES ('notes', 1, 1);
CREATE TABLE search_vectors (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    id INTEGER NOT NULL,
    start INTEGER NOT NULL,
    vector BLOB NOT NULL
);
CREATE VIRTUAL TABLE messages_words USING fts5 (title, text, parts, tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (1, 'Where does rhubarb go?', 'Where does rhubarb go?', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (2, '', 'Dig the bed', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (3, '', 'Rhubarb likes shade.', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (4, 'Is it a fruit?', 'Is it a fruit?', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (5, '', 'ok', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (6, '', 'echo compost', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (10, 'Tidy up', 'Tidy', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (11, '', 'ok', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (12, 'What is the inbox?', 'What is the inbox?', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (13, '', 'ok', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (14, 'Good morning', 'Good morning', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (15, '', 'ok', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (16, 'Plant leeks', 'Plant leeks', '');
INSERT INTO messages_words (rowid, "title", "text", "parts") VALUES (17, '', 'beds.txt', '');
CREATE TABLE history_folders (id TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE history_files (
    id TEXT PRIMARY KEY,
    stamp TEXT NOT NULL,
    offset INTEGER NOT NULL,
    in_our_turn INTEGER NOT NULL,
    calls TEXT NOT NULL,
    damaged INTEGER NOT NULL,
    problem TEXT NOT NULL
) WITHOUT ROWID;
CREATE TABLE sent_messages (uuid TEXT PRIMARY KEY, session_id TEXT NOT NULL) WITHOUT ROWID;
INSERT INTO sent_messages ("uuid", "session_id") VALUES ('2180e491-a442-47e6-91bb-e61ef9153fc7', '1689632206');
INSERT INTO sent_messages ("uuid", "session_id") VALUES ('4833da72-6d20-4269-857c-c742b49799c4', 'db9a580de6');
INSERT INTO sent_messages ("uuid", "session_id") VALUES ('65695b67-29ce-4793-bc2f-48b12243da94', 'bb3fb1a467');
INSERT INTO sent_messages ("uuid", "session_id") VALUES ('90f3090a-c31a-42e2-b912-ade92a52c4ff', '2a5ef75a6a');
INSERT INTO sent_messages ("uuid", "session_id") VALUES ('c390b04e-2e97-433b-9cc1-a4bd8c6074b1', '5938b6007c');
INSERT INTO sent_messages ("uuid", "session_id") VALUES ('d5a0bc9e-134e-4a4a-acfc-87b872bdc561', '873bd37c19');
INSERT INTO sent_messages ("uuid", "session_id") VALUES ('dfba6f90-b064-4a0d-95ee-c0223945f43e', '1689632206');
INSERT INTO sent_messages ("uuid", "session_id") VALUES ('ef12f6e7-c7d1-447f-bfec-055a337cb392', 'b0d4f49f70');
CREATE TABLE unshared_output (
    entry_id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    session_id TEXT NOT NULL
);
INSERT INTO unshared_output ("entry_id", "session_id") VALUES (6, '1689632206');
CREATE TABLE worktrees (
    id TEXT PRIMARY KEY,
    project_id TEXT NOT NULL REFERENCES projects,
    host TEXT NOT NULL,
    checkout TEXT NOT NULL,
    path TEXT NOT NULL,
    cwd TEXT NOT NULL,
    branch TEXT NOT NULL,
    base TEXT NOT NULL,
    created_at REAL NOT NULL
);
INSERT INTO worktrees ("id", "project_id", "host", "checkout", "path", "cwd", "branch", "base", "created_at") VALUES ('w12fa590d32', '3bec50ff8d', '', '/stored/garden', '/stored/garden/.claude/worktrees/trellis-0d32', '/stored/garden/.claude/worktrees/trellis-0d32', 'trellis', 'main', 1898850600.0);
CREATE TABLE worktree_recipes (
    id TEXT PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    copy TEXT NOT NULL,
    command TEXT NOT NULL
);
INSERT INTO worktree_recipes ("id", "copy", "command") VALUES ('3bec50ff8d', '[".env"]', '');
CREATE TABLE unsent_attachments (
    session_id TEXT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    name TEXT NOT NULL,
    media_type TEXT NOT NULL,
    path TEXT NOT NULL
);
INSERT INTO unsent_attachments ("session_id", "name", "media_type", "path") VALUES ('1689632206', 'plan.pdf', 'application/pdf', '/stored/home/attachments/14bcd090baf31edba64e9cbd8cdfc15f943344aa72cb3675ad8e91bfcbce03ad');
CREATE TABLE questions (
    id TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    surface TEXT NOT NULL,
    session_id TEXT NOT NULL UNIQUE REFERENCES sessions ON DELETE CASCADE,
    has_attachment INTEGER NOT NULL,
    at REAL NOT NULL
);
INSERT INTO questions ("id", "text", "surface", "session_id", "has_attachment", "at") VALUES ('q-a09db90475', 'What is the inbox?', 'ask_amc', 'b0d4f49f70', 0, 1898850600.0);
CREATE TABLE company_starts (session_id TEXT PRIMARY KEY, at REAL NOT NULL);
CREATE TABLE install (id TEXT NOT NULL);
INSERT INTO install ("id") VALUES ('f37fb4dda94883f9a098e861349759ae');
CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE,
    stamp TEXT NOT NULL,
    modified_at REAL NOT NULL,
    snippet TEXT NOT NULL,
    text TEXT NOT NULL
);
INSERT INTO notes ("id", "name", "stamp", "modified_at", "snippet", "text") VALUES (1, 'Spring planting', '3597985 19 1798915637118446643 1798915637118446643', 1.79891563711844658856e+09, 'Beans by the fence', 'Beans by the fence
');
CREATE VIRTUAL TABLE notes_words USING fts5 (title, text, parts, tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO notes_words (rowid, "title", "text", "parts") VALUES (1, 'Spring planting', 'Beans by the fence
', '');
CREATE TABLE reminders (
    id TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    due REAL,
    schedule TEXT NOT NULL,
    repeats TEXT NOT NULL,
    zone TEXT NOT NULL,
    rang_at REAL,
    done_at REAL
);
INSERT INTO reminders ("id", "text", "due", "schedule", "repeats", "zone", "rang_at", "done_at") VALUES ('rem-ec11071df8', 'Fill the cans', 1899023400.0, '', '', 'Europe/Paris', NULL, NULL);
CREATE TABLE tasks (
    id TEXT PRIMARY KEY,
    text TEXT NOT NULL,
    due TEXT NOT NULL,
    created_at REAL NOT NULL,
    done_at REAL
);
INSERT INTO tasks ("id", "text", "due", "created_at", "done_at") VALUES ('task-f476711b3a', 'Order seed potatoes', '2030-03-08', 1898850600.0, NULL);
CREATE TABLE login_offer (id INTEGER PRIMARY KEY);
INSERT INTO login_offer ("id") VALUES (1);
CREATE TABLE routing_calls (at REAL NOT NULL);
CREATE TABLE chief_instructions (
    session_id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    text TEXT NOT NULL
) WITHOUT ROWID;
INSERT INTO chief_instructions ("session_id", "text") VALUES ('873bd37c19', 'Keep it short.');
CREATE TABLE channel_messages (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    channel TEXT NOT NULL,
    account TEXT NOT NULL,
    "key" TEXT NOT NULL,
    state TEXT NOT NULL,
    at REAL NOT NULL,
    bulk INTEGER NOT NULL,
    automatic INTEGER NOT NULL,
    owed TEXT NOT NULL,
    name TEXT NOT NULL,
    address TEXT NOT NULL,
    subject TEXT NOT NULL,
    preview TEXT NOT NULL,
    problem TEXT NOT NULL,
    attempts INTEGER NOT NULL,
    retry_at REAL NOT NULL,
    reference TEXT NOT NULL,
    about TEXT NOT NULL,
    offers TEXT NOT NULL,
    thread TEXT NOT NULL,
    "to" TEXT NOT NULL,
    cc TEXT NOT NULL,
    reply_to TEXT NOT NULL,
    files TEXT NOT NULL,
    -- It is last, so that reading a list never touches it.
    text TEXT NOT NULL,
    UNIQUE (channel, account, "key")
);
INSERT INTO channel_messages ("number", "id", "channel", "account", "key", "state", "at", "bulk", "automatic", "owed", "name", "address", "subject", "preview", "problem", "attempts", "retry_at", "reference", "about", "offers", "thread", "to", "cc", "reply_to", "files", "text") VALUES (1, 'msg-145a4bf9ce', 'email', '', 'msg-145a4bf9ce', 'new', 1898850600.0, 0, 0, '', '', 'committee@example.com', 'Water is off', 'On Saturday.', '', 0, 0.0, '', '', '[]', '[]', '[]', '[]', '[]', '[{"name":"rota.txt","size":6}]', 'On Saturday.');
CREATE TABLE channel_waiting (bulk INTEGER PRIMARY KEY, total INTEGER NOT NULL);
INSERT INTO channel_waiting ("bulk", "total") VALUES (0, 1);
INSERT INTO channel_waiting ("bulk", "total") VALUES (1, 0);
CREATE TABLE channel_files (
    message_id TEXT NOT NULL REFERENCES channel_messages (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (message_id, position)
);
INSERT INTO channel_files ("message_id", "position", "data") VALUES ('msg-145a4bf9ce', 0, X'7765656B2031');
CREATE TABLE channel_positions (
    channel TEXT NOT NULL,
    account TEXT NOT NULL,
    position TEXT NOT NULL,
    PRIMARY KEY (channel, account)
) WITHOUT ROWID;
CREATE TABLE mail_uids (
    account TEXT NOT NULL,
    uid INTEGER NOT NULL,
    message_id TEXT NOT NULL REFERENCES channel_messages (id) ON DELETE CASCADE,
    PRIMARY KEY (account, uid)
) WITHOUT ROWID;
CREATE TABLE correspondents (address TEXT PRIMARY KEY COLLATE NOCASE, name TEXT NOT NULL, at REAL NOT NULL);
INSERT INTO correspondents ("address", "name", "at") VALUES ('committee@example.com', '', 1898850600.0);
CREATE TABLE digests (at REAL NOT NULL);
CREATE VIRTUAL TABLE mail_words USING fts5 (title, text, parts, tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO mail_words (rowid, "title", "text", "parts") VALUES (1, 'Water is off  committee@example.com', 'On Saturday.', '');
CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    base_url TEXT NOT NULL,
    model TEXT NOT NULL,
    models TEXT NOT NULL,
    is_default INTEGER NOT NULL
);
INSERT INTO accounts ("id", "name", "kind", "base_url", "model", "models", "is_default") VALUES ('ae90c1873ef', 'Allotment', 'key', '', '', '[]', 0);
CREATE TABLE remote_children (
    host TEXT NOT NULL,
    session_id TEXT NOT NULL,
    processes TEXT NOT NULL, -- "pid:start" of the child, then of what it started
    PRIMARY KEY (host, session_id)
) WITHOUT ROWID;
CREATE TABLE asides (
    id TEXT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE,
    parent_id TEXT NOT NULL UNIQUE REFERENCES sessions ON DELETE CASCADE,
    last_entry_id INTEGER NOT NULL -- the newest of the parent's entries when it branched off
);
INSERT INTO asides ("id", "parent_id", "last_entry_id") VALUES ('db9a580de6', '1689632206', 3);
CREATE TABLE plain_answers (
    entry_id INTEGER PRIMARY KEY REFERENCES entries ON DELETE CASCADE,
    text TEXT NOT NULL
);
INSERT INTO plain_answers ("entry_id", "text") VALUES (3, 'ok');
CREATE TABLE memory_switches (
    project_id TEXT PRIMARY KEY REFERENCES projects ON DELETE CASCADE,
    enabled INTEGER NOT NULL
);
INSERT INTO memory_switches ("project_id", "enabled") VALUES ('3bec50ff8d', 1);
CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    project_id TEXT NOT NULL, -- empty for a global one
    session_id TEXT NOT NULL, -- empty for one that the owner wrote; a memory outlives its session
    created_at REAL NOT NULL,
    edited_at REAL,
    text TEXT NOT NULL
);
INSERT INTO memories ("id", "project_id", "session_id", "created_at", "edited_at", "text") VALUES (1, '3bec50ff8d', '', 1898850600.0, NULL, 'The north bed floods');
CREATE VIRTUAL TABLE memories_words USING fts5 (title, text, parts, tokenize = 'porter unicode61 remove_diacritics 2');
INSERT INTO memories_words (rowid, "title", "text", "parts") VALUES (1, '', 'The north bed floods', '');
CREATE TABLE session_news (serial INTEGER PRIMARY KEY AUTOINCREMENT, news BLOB NOT NULL);
CREATE INDEX pending_actions_by_status ON pending_actions (status, created_at);
CREATE INDEX timers_by_due ON timers (due);
CREATE UNIQUE INDEX projects_by_path ON projects (host, path) WHERE NOT built_in;
CREATE INDEX sessions_by_project ON sessions (project_id, created_at) WHERE hold != 'archived';
CREATE INDEX sessions_by_status ON sessions (status, updated_at);
CREATE INDEX sessions_by_time ON sessions (updated_at);
CREATE INDEX sessions_placed ON sessions (updated_at) WHERE pinned OR position IS NOT NULL;
CREATE INDEX sessions_blank ON sessions (project_id) WHERE title = '';
CREATE VIEW shown_sessions AS
SELECT * FROM sessions
WHERE visibility != 'hidden' AND deleted_at IS NULL AND project_id NOT IN (SELECT id FROM projects WHERE hidden);
CREATE INDEX conversations_by_session ON conversations (session_id);
CREATE INDEX entries_by_seq ON entries (session_id, seq);
CREATE INDEX entries_by_parent ON entries (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX entries_open ON entries (session_id) WHERE state = 'open';
CREATE INDEX queued_messages_by_session ON queued_messages (session_id);
CREATE INDEX requests_by_session ON requests (session_id, outcome);
CREATE INDEX costs_by_time ON costs (at);
CREATE INDEX costs_by_session ON costs (session_id);
CREATE INDEX notices_by_time ON notices (at);
CREATE INDEX pending_actions_untold ON pending_actions (session_id) WHERE NOT told;
CREATE INDEX sessions_by_urgency
ON sessions (status = 'needs_you' DESC, status IN ('starting', 'running') DESC, updated_at DESC, id)
WHERE visibility = 'listed' AND title != '' AND hold != 'archived';
CREATE INDEX sessions_waiting ON sessions (status, snoozed_until, updated_at, visibility, project_id, deleted_at)
WHERE status = 'needs_you';
CREATE INDEX sessions_private ON sessions (status, snoozed_until, visibility) WHERE visibility = 'private';
CREATE VIEW counted_sessions AS
SELECT id, project_id, hold = 'archived' AS archived, status = 'needs_you' AND snoozed_until IS NULL AS waiting FROM sessions
WHERE visibility = 'listed' AND title != '' AND deleted_at IS NULL;
CREATE TRIGGER count_new_session AFTER INSERT ON sessions BEGIN
    INSERT INTO session_totals SELECT project_id, archived, waiting, 1 FROM counted_sessions WHERE id = new.id
    ON CONFLICT (project_id, archived, waiting) DO UPDATE SET total = total + 1;
END;
CREATE TRIGGER uncount_changing_session
BEFORE UPDATE OF project_id, hold, visibility, title, deleted_at, status, snoozed_until ON sessions BEGIN
    INSERT INTO session_totals SELECT project_id, archived, waiting, -1 FROM counted_sessions WHERE id = old.id
    ON CONFLICT (project_id, archived, waiting) DO UPDATE SET total = total - 1;
END;
CREATE TRIGGER count_changed_session
AFTER UPDATE OF project_id, hold, visibility, title, deleted_at, status, snoozed_until ON sessions BEGIN
    INSERT INTO session_totals SELECT project_id, archived, waiting, 1 FROM counted_sessions WHERE id = new.id
    ON CONFLICT (project_id, archived, waiting) DO UPDATE SET total = total + 1;
END;
CREATE TRIGGER uncount_erased_session BEFORE DELETE ON sessions BEGIN
    INSERT INTO session_totals SELECT project_id, archived, waiting, -1 FROM counted_sessions WHERE id = old.id
    ON CONFLICT (project_id, archived, waiting) DO UPDATE SET total = total - 1;
END;
CREATE INDEX jobs_by_event ON jobs (json_extract("trigger", '$.event')) WHERE enabled;
CREATE INDEX runs_by_job ON runs (job_id);
CREATE INDEX runs_by_recipe ON runs (recipe_id);
CREATE INDEX runs_by_cause ON runs (cause);
CREATE INDEX runs_by_end ON runs (ended_at);
CREATE INDEX run_steps_by_run ON run_steps (run_id, position);
CREATE INDEX run_steps_by_session ON run_steps (session_id);
CREATE INDEX run_steps_by_status ON run_steps (status);
CREATE INDEX sessions_snoozed ON sessions (snoozed_until) WHERE snoozed_until IS NOT NULL;
CREATE INDEX sessions_deleted ON sessions (deleted_at) WHERE deleted_at IS NOT NULL;
CREATE INDEX bookmarks_by_entry ON bookmarks (entry_id);
CREATE INDEX search_unembedded_by_priority ON search_unembedded (name, priority, id);
CREATE INDEX search_vectors_by_id ON search_vectors (name, id);
CREATE VIEW messages_source AS
SELECT
    id,
    iif(seq = 0, (SELECT title FROM sessions WHERE id = session_id), '') AS title,
    text,
    CASE WHEN seq = 0 THEN 3 WHEN role = 'user' THEN 2 WHEN role = 'assistant' THEN 1 ELSE 0 END AS priority
FROM entries
WHERE seq >= 0 AND state IN ('done', 'failed') AND role IN ('user', 'assistant', 'tool');
CREATE TRIGGER entry_added AFTER INSERT ON entries WHEN new.state != 'open' AND new.seq >= 0
BEGIN INSERT OR IGNORE INTO search_stale VALUES ('messages', new.id); END;
CREATE TRIGGER entry_changed AFTER UPDATE OF state, text ON entries
WHEN new.state != 'open' AND new.seq >= 0 AND (new.state != old.state OR new.text != old.text)
BEGIN INSERT OR IGNORE INTO search_stale VALUES ('messages', new.id); END;
CREATE TRIGGER entry_deleted AFTER DELETE ON entries
BEGIN
    DELETE FROM messages_words WHERE rowid = old.id;
    DELETE FROM search_vectors WHERE name = 'messages' AND id = old.id;
    DELETE FROM search_unembedded WHERE name = 'messages' AND id = old.id;
END;
CREATE TRIGGER session_renamed AFTER UPDATE OF title ON sessions
BEGIN INSERT OR IGNORE INTO search_stale SELECT 'messages', id FROM entries WHERE session_id = new.id AND seq = 0; END;
CREATE TRIGGER message_queued AFTER INSERT ON queued_messages
BEGIN INSERT OR IGNORE INTO sent_messages VALUES (new.id, new.session_id); END;
CREATE INDEX entries_prompts ON entries (session_id, at) WHERE role = 'user';
CREATE TRIGGER attachments_sent AFTER INSERT ON queued_messages
BEGIN
    DELETE FROM unsent_attachments WHERE session_id = new.session_id
    AND path IN (SELECT json_extract(value, '$.path') FROM json_each(new.attachments));
END;
CREATE INDEX questions_by_time ON questions (at);
CREATE VIEW notes_source AS SELECT id, name AS title, text, 1 AS priority FROM notes;
CREATE TRIGGER note_added AFTER INSERT ON notes
BEGIN INSERT OR IGNORE INTO search_stale VALUES ('notes', new.id); END;
CREATE TRIGGER note_deleted AFTER DELETE ON notes
BEGIN INSERT OR IGNORE INTO search_stale VALUES ('notes', old.id); END;
CREATE INDEX reminders_ringing ON reminders (rang_at) WHERE rang_at IS NOT NULL;
CREATE INDEX channel_messages_by_state ON channel_messages (state, bulk, at DESC, id);
CREATE INDEX channel_messages_by_time ON channel_messages (at);
CREATE INDEX channel_messages_by_reference ON channel_messages (reference);
CREATE INDEX channel_messages_owed ON channel_messages (channel, account) WHERE owed != '';
CREATE TRIGGER channel_waiting_added AFTER INSERT ON channel_messages WHEN new.state = 'new'
BEGIN UPDATE channel_waiting SET total = total + 1 WHERE bulk = new.bulk; END;
CREATE TRIGGER channel_waiting_changed AFTER UPDATE OF state ON channel_messages
BEGIN UPDATE channel_waiting SET total = total + (new.state = 'new') - (old.state = 'new') WHERE bulk = new.bulk; END;
CREATE TRIGGER channel_waiting_deleted AFTER DELETE ON channel_messages WHEN old.state = 'new'
BEGIN UPDATE channel_waiting SET total = total - 1 WHERE bulk = old.bulk; END;
CREATE INDEX mail_uids_by_message ON mail_uids (message_id);
CREATE VIEW mail_source AS
SELECT number AS id, subject || ' ' || name || ' ' || address AS title, text, NOT bulk AS priority
FROM channel_messages WHERE NOT automatic;
CREATE TRIGGER channel_message_added AFTER INSERT ON channel_messages WHEN NOT new.automatic
BEGIN INSERT OR IGNORE INTO search_stale VALUES ('mail', new.number); END;
CREATE TRIGGER channel_message_deleted AFTER DELETE ON channel_messages
BEGIN INSERT OR IGNORE INTO search_stale VALUES ('mail', old.number); END;
CREATE TRIGGER projects_start_on_the_default_account AFTER INSERT ON projects WHEN new.host = '' BEGIN
    UPDATE projects SET account = coalesce((SELECT id FROM accounts WHERE is_default), '') WHERE id = new.id;
END;
CREATE INDEX memories_by_session ON memories (session_id);
CREATE INDEX memories_by_opening ON memories (project_id, substr(text, 1, 40));
CREATE VIEW named_memories AS
SELECT memories.*, coalesce(projects.name, '') AS project, coalesce(sessions.title, '') AS session_title
FROM memories
LEFT JOIN projects ON projects.id = memories.project_id
LEFT JOIN sessions ON sessions.id = memories.session_id AND sessions.deleted_at IS NULL;
CREATE VIEW memories_source AS SELECT id, '' AS title, text, 1 AS priority FROM memories;
CREATE TRIGGER memory_added AFTER INSERT ON memories
BEGIN INSERT OR IGNORE INTO search_stale VALUES ('memories', new.id); END;
CREATE TRIGGER memory_edited AFTER UPDATE OF text ON memories
BEGIN INSERT OR IGNORE INTO search_stale VALUES ('memories', new.id); END;
CREATE TRIGGER memory_deleted AFTER DELETE ON memories
BEGIN INSERT OR IGNORE INTO search_stale VALUES ('memories', old.id); END;
CREATE INDEX timers_by_set_at ON timers (set_at);
PRAGMA user_version = 16;

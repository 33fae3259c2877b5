-- Times are seconds since 1970. Ids are never reused, because these rows are never deleted.

-- Who plays. Names stand only here and in `uploads`, so that they can be erased.

CREATE TABLE entrants (
    id         INTEGER PRIMARY KEY,
    name       TEXT NOT NULL,
    name_key   TEXT NOT NULL UNIQUE,         -- the name, whatever its letter case
    token_hash TEXT UNIQUE,
    created_at REAL NOT NULL,
    revoked_at REAL,
    erased_at  REAL
);

CREATE TABLE bots (
    id           INTEGER PRIMARY KEY,
    name         TEXT NOT NULL,
    name_key     TEXT NOT NULL,
    draft        INTEGER NOT NULL,           -- played from a path, without being submitted
    entrant_id   INTEGER REFERENCES entrants,
    disqualified INTEGER NOT NULL DEFAULT 0, -- follows the bot's latest ruling
    erased_at    REAL,
    UNIQUE (name_key, draft)
);
CREATE INDEX bots_by_entrant ON bots (entrant_id);

CREATE TABLE versions (
    id           INTEGER PRIMARY KEY,
    bot_id       INTEGER NOT NULL REFERENCES bots,
    number       INTEGER,                    -- NULL for a draft
    content_hash TEXT NOT NULL,
    manifest     TEXT NOT NULL,              -- JSON
    submitted_at REAL NOT NULL,
    UNIQUE (bot_id, number),
    UNIQUE (bot_id, content_hash)
);

-- When each version was active. Submitting an old version again gives it a further tenure.
CREATE TABLE tenures (
    id         INTEGER PRIMARY KEY,
    version_id INTEGER NOT NULL REFERENCES versions,
    since      REAL NOT NULL,
    until      REAL
);
CREATE INDEX tenures_by_version ON tenures (version_id);

-- What is rated: a version with its parameters.
CREATE TABLE players (
    id         INTEGER PRIMARY KEY,
    version_id INTEGER NOT NULL REFERENCES versions,
    params     TEXT NOT NULL,                -- canonical JSON
    UNIQUE (version_id, params)
);

CREATE TABLE uploads (
    id           INTEGER PRIMARY KEY,
    entrant_id   INTEGER REFERENCES entrants, -- NULL if the token was unknown
    received_at  REAL NOT NULL,
    name         TEXT,
    filename     TEXT,
    size         INTEGER,
    sha256       TEXT,
    content_hash TEXT,                        -- of its files, once they are unpacked
    keep_old     INTEGER NOT NULL DEFAULT 0,
    status       TEXT NOT NULL,
    attempts     INTEGER NOT NULL DEFAULT 0,
    message      TEXT,
    build_log    TEXT,
    checklist    TEXT,                        -- JSON
    version_id   INTEGER REFERENCES versions,
    finished_at  REAL
);
CREATE INDEX uploads_by_entrant ON uploads (entrant_id, received_at);
CREATE INDEX uploads_by_status ON uploads (status);

-- What is played.

-- A set of games that is added up: a ladder's, or a run's.
CREATE TABLE tallies (
    id    INTEGER PRIMARY KEY,
    games INTEGER NOT NULL DEFAULT 0         -- those that count
);

-- The conditions of play. Every run has a row here, but only rated games join its ladder.
CREATE TABLE ladders (
    id           INTEGER PRIMARY KEY,
    tally_id     INTEGER NOT NULL REFERENCES tallies,
    edition      TEXT NOT NULL,
    revision     INTEGER NOT NULL,           -- of the rules
    board        TEXT NOT NULL,
    board_hash   TEXT NOT NULL,
    seats        INTEGER NOT NULL,
    move_time    REAL NOT NULL,
    bank         REAL NOT NULL,
    startup_time REAL NOT NULL,
    memory       INTEGER NOT NULL,
    cores        INTEGER NOT NULL,
    last_number  INTEGER NOT NULL DEFAULT 0,
    played_at    REAL,
    board_source TEXT,                       -- JSON, for a board that is not built in
    UNIQUE (edition, revision, board, board_hash, seats, move_time, bank, startup_time, memory, cores)
);

CREATE TABLE runs (
    id          INTEGER PRIMARY KEY,
    name        TEXT NOT NULL,
    name_key    TEXT NOT NULL UNIQUE,
    kind        TEXT NOT NULL,
    ladder_id   INTEGER NOT NULL REFERENCES ladders,
    tally_id    INTEGER NOT NULL REFERENCES tallies,
    seed        BLOB NOT NULL,               -- secret: it reveals every deal
    total       INTEGER,                     -- NULL if it has no set end
    private     INTEGER NOT NULL,
    games       INTEGER NOT NULL DEFAULT 0,  -- stored and not void
    next_number INTEGER NOT NULL DEFAULT 0,  -- games before this one have joined the ladder
    created_at  REAL NOT NULL,
    played_at   REAL,
    finished_at REAL,
    plan        TEXT NOT NULL                -- JSON: what the schedule needs to be made again
);
CREATE INDEX runs_by_kind ON runs (kind);

CREATE TABLE run_players (
    run_id    INTEGER NOT NULL REFERENCES runs,
    position  INTEGER NOT NULL,
    player_id INTEGER NOT NULL REFERENCES players,
    PRIMARY KEY (run_id, position)
) WITHOUT ROWID;

-- What happened.

CREATE TABLE games (
    id            INTEGER PRIMARY KEY,
    run_id        INTEGER NOT NULL REFERENCES runs,
    number        INTEGER NOT NULL,          -- in its run, from 0
    deal          INTEGER,                   -- equal in games of a run that share a deal
    ladder_id     INTEGER NOT NULL REFERENCES ladders,
    ladder_number INTEGER,                   -- the order of rating, from 1; NULL until it joins
    public        INTEGER NOT NULL,
    faulted       INTEGER NOT NULL,
    void          INTEGER NOT NULL DEFAULT 0,
    stored_at     INTEGER NOT NULL
);
CREATE UNIQUE INDEX games_once ON games (run_id, number) WHERE NOT void;
CREATE INDEX games_void ON games (run_id, number) WHERE void;
CREATE INDEX games_by_run ON games (run_id);
CREATE INDEX games_by_ladder ON games (ladder_id, public);
CREATE INDEX games_faulted_by_run ON games (run_id) WHERE faulted;
CREATE INDEX games_faulted_by_ladder ON games (ladder_id, public) WHERE faulted;
CREATE INDEX games_in_rating_order ON games (ladder_id, ladder_number)
    WHERE ladder_number IS NOT NULL;

CREATE TABLE seats (
    game_id     INTEGER NOT NULL REFERENCES games,
    seat        INTEGER NOT NULL,
    player_id   INTEGER NOT NULL REFERENCES players,
    run_id      INTEGER NOT NULL,            -- these three repeat the game's, for the indexes
    ladder_id   INTEGER NOT NULL,
    public      INTEGER NOT NULL,
    fault       TEXT,
    moves       INTEGER NOT NULL,
    move_micros INTEGER NOT NULL,
    PRIMARY KEY (game_id, seat)
) WITHOUT ROWID;
CREATE INDEX seats_by_run ON seats (player_id, run_id, game_id);
CREATE INDEX seats_by_ladder ON seats (player_id, ladder_id, public, game_id);
CREATE INDEX seats_faulted_by_run ON seats (player_id, run_id, game_id) WHERE fault IS NOT NULL;
CREATE INDEX seats_faulted_by_ladder ON seats (player_id, ladder_id, public, game_id)
    WHERE fault IS NOT NULL;

-- A record, less its names and all that a bot wrote. `codec.py` gives the encodings.
CREATE TABLE records (
    game_id  INTEGER PRIMARY KEY REFERENCES games,
    encoding INTEGER NOT NULL,
    head     BLOB NOT NULL,
    body     BLOB NOT NULL
);

-- Records spell their actions by these ids, which owe nothing to the engine's.
CREATE TABLE action_texts (
    id   INTEGER PRIMARY KEY,
    text TEXT NOT NULL UNIQUE
);

-- What bots wrote. It can be erased without touching a result.

CREATE TABLE remarks (
    game_id      INTEGER NOT NULL REFERENCES games,
    seat         INTEGER NOT NULL,
    fault_detail BLOB,                       -- deflated text
    notes        BLOB,                       -- deflated JSON: [[position, note], ...]
    UNIQUE (game_id, seat)
);

CREATE TABLE logs (
    game_id INTEGER NOT NULL REFERENCES games,
    seat    INTEGER NOT NULL,
    text    BLOB,                            -- deflated; NULL once it is removed
    UNIQUE (game_id, seat)
);

CREATE TABLE rulings (
    id       INTEGER PRIMARY KEY,
    kind     TEXT NOT NULL,                  -- void, disqualify or reinstate
    game_id  INTEGER REFERENCES games,
    bot_id   INTEGER REFERENCES bots,
    reason   TEXT NOT NULL,
    ruled_at REAL NOT NULL
);
CREATE INDEX rulings_by_game ON rulings (game_id);

-- What follows from the games. `hansa leaderboard --rebuild` makes it again.
-- Sums are whole numbers, so that they do not depend on the order of the games.

CREATE TABLE totals (
    tally_id    INTEGER NOT NULL REFERENCES tallies,
    player_id   INTEGER NOT NULL REFERENCES players,
    seat        INTEGER NOT NULL,
    games       INTEGER NOT NULL,
    wins        INTEGER NOT NULL,
    places      INTEGER NOT NULL,
    halves      INTEGER NOT NULL,            -- two for each opponent beaten, one for each tied with
    faults      INTEGER NOT NULL,
    moves       INTEGER NOT NULL,
    move_micros INTEGER NOT NULL,
    points      INTEGER NOT NULL,
    play        INTEGER NOT NULL,
    abilities   INTEGER NOT NULL,
    markers     INTEGER NOT NULL,
    "table"     INTEGER NOT NULL,
    cities      INTEGER NOT NULL,
    network     INTEGER NOT NULL,
    regions     INTEGER NOT NULL,
    PRIMARY KEY (tally_id, player_id, seat)
) WITHOUT ROWID;

CREATE TABLE fault_totals (
    tally_id  INTEGER NOT NULL REFERENCES tallies,
    player_id INTEGER NOT NULL REFERENCES players,
    kind      TEXT NOT NULL,
    faults    INTEGER NOT NULL,
    PRIMARY KEY (tally_id, player_id, kind)
) WITHOUT ROWID;

-- Who finished ahead of whom: a `rating.Tally`, saved now and then, and the outcomes since.
CREATE TABLE duels (
    tally_id INTEGER PRIMARY KEY REFERENCES tallies,
    counts   BLOB NOT NULL
);

CREATE TABLE recent_duels (
    tally_id INTEGER NOT NULL REFERENCES tallies,
    game_id  INTEGER NOT NULL REFERENCES games,
    outcome  TEXT NOT NULL,                  -- JSON: [players, ranks, forfeited]
    PRIMARY KEY (tally_id, game_id)
) WITHOUT ROWID;

-- A player's TrueSkill after each of its games on a ladder.
CREATE TABLE skills (
    ladder_id     INTEGER NOT NULL REFERENCES ladders,
    player_id     INTEGER NOT NULL REFERENCES players,
    games         INTEGER NOT NULL,
    ladder_number INTEGER NOT NULL,
    mu            REAL NOT NULL,
    sigma         REAL NOT NULL,
    PRIMARY KEY (ladder_id, player_id, games)
) WITHOUT ROWID;

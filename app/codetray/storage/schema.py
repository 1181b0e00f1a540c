"""The stored formats. A released migration never changes; a new format appends one."""

INDEX = [
    """
    -- A text, parsed. It holds no path, so every file, branch and repository with that text shares it.
    CREATE TABLE contents (
        id INTEGER PRIMARY KEY AUTOINCREMENT,  -- Never reused: what is cached under an id stays right.
        key BLOB NOT NULL,                     -- Hash of the text, the language and the extractor version.
        outcome BLOB NOT NULL,                 -- Hash of the parse, which differs if the parser crashed.
        language TEXT NOT NULL,
        chunk_count INTEGER NOT NULL,
        cut_by_lines TEXT,                     -- Why, if its language has a grammar.
        parsed_at REAL NOT NULL,
        parsed_for INTEGER NOT NULL,           -- The repository whose removal frees it at once if unused.
        released_at REAL NOT NULL DEFAULT 0,   -- When a file last stopped having it.
        UNIQUE (key, outcome)
    );
    -- Ids start from the clock, so that an index that is built again repeats none of the old one's.
    INSERT INTO sqlite_sequence VALUES ('contents', strftime('%s') * 100000);
    -- The bulky part of a content, apart so that joins on contents stay quick.
    CREATE TABLE bodies (
        content_id INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE,
        summary TEXT NOT NULL,
        postings BLOB NOT NULL,
        text BLOB NOT NULL                     -- UTF-8, deflated.
    );
    -- What a content defines and refers to, if its language is parsed.
    CREATE TABLE facts (
        content_id INTEGER PRIMARY KEY REFERENCES contents ON DELETE CASCADE,
        defined TEXT NOT NULL,                 -- The names that it defines, one on each line.
        mentions BLOB NOT NULL,                -- A hash of every name in it.
        packed BLOB NOT NULL
    );
    CREATE TABLE chunks (
        content_id INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
        position INTEGER NOT NULL,
        start_line INTEGER NOT NULL,
        end_line INTEGER NOT NULL,
        symbol TEXT,
        is_type INTEGER NOT NULL,
        summary TEXT NOT NULL,
        PRIMARY KEY (content_id, position)
    ) WITHOUT ROWID;

    -- A checkout, a worktree or a branch of a repository, as a map from path to content.
    CREATE TABLE snapshots (
        id INTEGER PRIMARY KEY,
        repo_id INTEGER NOT NULL,
        generation INTEGER NOT NULL,           -- Moves when its files change.
        vector_generation INTEGER NOT NULL DEFAULT 0,
        branch TEXT,
        commit_id TEXT,
        mount_point INTEGER NOT NULL DEFAULT 0,
        git_refusal TEXT,                      -- What git said, if its files had to be chosen without it.
        complete INTEGER NOT NULL DEFAULT 0,   -- A job ran to its end, and none was abandoned since.
        abandoned_at REAL,                     -- When the last job was cancelled or failed.
        pending_files INTEGER NOT NULL DEFAULT 0,
        updated_at REAL,                       -- When its files last changed, or a job last completed.
        used_at REAL NOT NULL,                 -- When it was last asked about, to the hour.
        model TEXT,                            -- The model in which it last had every vector,
        model_choice TEXT                      -- and the settings that chose it.
    );
    CREATE TABLE files (
        snapshot_id INTEGER NOT NULL REFERENCES snapshots ON DELETE CASCADE,
        path BLOB NOT NULL,                    -- Bytes, because a file name need not be UTF-8.
        stamp INTEGER NOT NULL,                -- Equal stamps mean that the file need not be read again.
        digest INTEGER NOT NULL,               -- The same for its bytes, so it holds in every checkout.
        content_id INTEGER REFERENCES contents,
        skipped TEXT,                          -- Why there is no content.
        PRIMARY KEY (snapshot_id, path)
    ) WITHOUT ROWID;
    CREATE INDEX files_by_content ON files (content_id);

    CREATE TABLE vectors (
        key INTEGER PRIMARY KEY,               -- Hash of the model and the text embedded.
        vector BLOB NOT NULL                   -- One signed byte for each dimension.
    );
    -- The vectors of a content at a path: the path is part of the text embedded.
    CREATE TABLE embeddings (
        content_id INTEGER NOT NULL REFERENCES contents ON DELETE CASCADE,
        path BLOB NOT NULL,
        model TEXT NOT NULL,
        embedded_at REAL NOT NULL,
        released_at REAL NOT NULL DEFAULT 0,
        keys BLOB NOT NULL,                    -- The file's key, then each chunk's.
        PRIMARY KEY (content_id, path, model)
    ) WITHOUT ROWID;
    -- The vectors that are known to be in a ChromaDB store: one for each repository, model and server.
    CREATE TABLE mirrored (
        store_id INTEGER NOT NULL,
        key INTEGER NOT NULL,
        PRIMARY KEY (store_id, key)
    ) WITHOUT ROWID;
    -- What a repository is called on a Chroma server, where its clones on other machines meet it.
    CREATE TABLE lineages (
        repo_id INTEGER PRIMARY KEY,
        lineage TEXT NOT NULL
    );

    CREATE TRIGGER release AFTER DELETE ON files BEGIN
        UPDATE contents SET released_at = strftime('%s') WHERE id = old.content_id;
        UPDATE embeddings SET released_at = strftime('%s')
        WHERE content_id = old.content_id AND path = old.path;
    END
    """,
    """
    -- A file in the `segments` folder, with the inverted indexes of some contents.
    CREATE TABLE segments (
        name TEXT PRIMARY KEY,                 -- A hash of the file.
        layout TEXT NOT NULL,                  -- One of another layout is built again, not migrated.
        repo_id INTEGER NOT NULL,              -- The repository that its contents were parsed for.
        size INTEGER NOT NULL,                 -- Its contents and their chunks, when it was built.
        first_content INTEGER NOT NULL,
        last_content INTEGER NOT NULL,
        built_at REAL NOT NULL
    );
    ALTER TABLE contents ADD COLUMN segment TEXT REFERENCES segments ON DELETE SET NULL;
    CREATE INDEX contents_by_segment ON contents (segment, parsed_for, id, chunk_count);
    CREATE INDEX skipped_files ON files (snapshot_id, path, skipped) WHERE skipped IS NOT NULL
    """,
]

JOBS = [
    """
    CREATE TABLE jobs (
        position INTEGER PRIMARY KEY,          -- The order of the queue.
        record TEXT NOT NULL                   -- A JobRecord, as JSON.
    )
    """,
]

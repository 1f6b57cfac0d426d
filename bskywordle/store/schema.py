"""The store's tables, as numbered migrations. A released migration never changes: add another."""

import json
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import count

Step = str | Callable[[sqlite3.Connection], None]

APPLICATION_ID = 0x42534B57  # "BSKW", so that another program's database is never migrated.


def _name_the_unnamed_chat(store: sqlite3.Connection) -> None:
    """Format 2 did not tell chats from files of posts, so every sender off Bluesky is in a chat."""
    taken = {row[0] for row in store.execute("SELECT DISTINCT lower(group_name) FROM shares")}
    names = (f"chat {number}" if number > 1 else "chat" for number in count(1))
    name = next(name for name in names if name not in taken)
    if store.execute(
        "UPDATE shares SET group_name = :name, account = sender || ' (' || :name || ')'"
        " WHERE account = sender AND group_name IS NULL AND NOT simulated",
        {"name": name},
    ).rowcount:
        store.execute("INSERT INTO chats VALUES (?, '', 0, 1, 0)", (name,))


def _give_chats_their_solves(store: sqlite3.Connection) -> None:
    """Format 2 kept no solve's crowd. It is the one whose rows come closest to the solve's."""
    solves = store.execute(
        "SELECT id, puzzle, simulated, pattern_counts FROM solves JOIN solve_details ON solve = id"
        " WHERE puzzle IN (SELECT puzzle FROM shares WHERE group_name IS NOT NULL)"
    ).fetchall()
    for solve, puzzle, simulated, pattern_counts in solves:
        seen = Counter[str](json.loads(pattern_counts))
        rows: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
        query = "SELECT group_name, grid FROM shares WHERE puzzle = ? AND simulated = ?"
        for group, grid in store.execute(query, (puzzle, simulated)):
            rows[group].update(row for row in grid.split() if row != "22222")
        stored = sum(rows.values(), Counter[str]())
        if rows and 2 * (seen & stored).total() >= seen.total():  # Or else its posts were pruned.
            fits = {group: ((seen & own).total(), -own.total()) for group, own in rows.items()}
            group = max(fits, key=fits.__getitem__)
            store.execute("UPDATE solves SET group_name = ? WHERE id = ?", (group, solve))


MIGRATIONS: tuple[tuple[Step, ...], ...] = (
    (
        """CREATE TABLE shares (
            id INTEGER PRIMARY KEY,
            key TEXT NOT NULL UNIQUE,
            puzzle INTEGER NOT NULL,
            grid TEXT NOT NULL,
            hard_mode INTEGER NOT NULL,
            simulated INTEGER NOT NULL,
            source TEXT NOT NULL,
            uri TEXT,
            account TEXT,
            posted_at TEXT,
            guesses TEXT
        )""",
        "CREATE INDEX shares_by_puzzle ON shares (puzzle, simulated)",
        "CREATE INDEX shares_by_uri ON shares (uri) WHERE uri IS NOT NULL",
        "CREATE UNIQUE INDEX one_share_an_account ON shares (account, puzzle)"
        " WHERE account IS NOT NULL",
        """CREATE TABLE answers (
            puzzle INTEGER PRIMARY KEY,
            word TEXT NOT NULL,
            alternative TEXT,
            source TEXT NOT NULL
        )""",
        """CREATE TABLE solves (
            id INTEGER PRIMARY KEY,
            puzzle INTEGER NOT NULL,
            simulated INTEGER NOT NULL,
            solved_at TEXT NOT NULL,
            method TEXT NOT NULL,
            model_version TEXT NOT NULL,
            answer TEXT NOT NULL,
            probability REAL,
            grids_used INTEGER NOT NULL,
            runner_up TEXT,
            runner_up_probability REAL,
            feature_picks TEXT NOT NULL
        )""",
        "CREATE INDEX solves_by_puzzle ON solves (puzzle, simulated)",
        """CREATE TABLE solve_details (
            solve INTEGER PRIMARY KEY REFERENCES solves (id) ON DELETE CASCADE,
            candidates TEXT NOT NULL,
            pattern_counts TEXT NOT NULL,
            rejected TEXT NOT NULL,
            second_answer TEXT
        )""",
        """CREATE TABLE backtests (
            id INTEGER PRIMARY KEY,
            run_at TEXT NOT NULL,
            report TEXT NOT NULL
        )""",
        "CREATE TABLE bookmarks (name TEXT PRIMARY KEY, value TEXT NOT NULL)",
        "CREATE TABLE deletions (fingerprint INTEGER PRIMARY KEY, deleted_at REAL NOT NULL)",
    ),
    (
        # No solve of format 1 is a trial, so each puzzle's latest one stays the one that counts.
        "ALTER TABLE solves ADD COLUMN trial INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE solves ADD COLUMN replaced INTEGER NOT NULL DEFAULT 0",
        "ALTER TABLE solves ADD COLUMN misfit REAL",
        "ALTER TABLE solves ADD COLUMN misfit_cause TEXT",
        "ALTER TABLE solve_details ADD COLUMN ranking BLOB",
        "ALTER TABLE solve_details ADD COLUMN settings TEXT NOT NULL DEFAULT 'null'",
        "CREATE TABLE empty_days (puzzle INTEGER PRIMARY KEY)",
        # From here on `account` holds any share's player: a token, or a sender with the group.
        "ALTER TABLE shares ADD COLUMN sender TEXT",
        "ALTER TABLE shares ADD COLUMN group_name TEXT",
        "CREATE INDEX shares_by_group ON shares (group_name) WHERE sender IS NOT NULL",
    ),
    (
        # A key or an account is now unique within one crowd, and SQLite cannot alter a constraint.
        "ALTER TABLE shares RENAME TO old_shares",
        """CREATE TABLE shares (
            id INTEGER PRIMARY KEY,
            key TEXT NOT NULL,
            puzzle INTEGER NOT NULL,
            grid TEXT NOT NULL,
            hard_mode INTEGER NOT NULL,
            simulated INTEGER NOT NULL,
            source TEXT NOT NULL,
            uri TEXT,
            account TEXT,
            posted_at TEXT,
            guesses TEXT,
            sender TEXT,
            group_name TEXT,
            unsorted INTEGER NOT NULL DEFAULT 0
        )""",
        # An `unsorted` share is an old file's, of which nothing says whether it was a chat's.
        """INSERT INTO shares SELECT *,
            source = 'file' AND coalesce(uri, account, sender) IS NULL FROM old_shares""",
        "DROP TABLE old_shares",
        "CREATE INDEX shares_by_puzzle ON shares (puzzle, simulated)",
        "CREATE INDEX shares_by_uri ON shares (uri) WHERE uri IS NOT NULL",
        "CREATE INDEX shares_by_group ON shares (group_name) WHERE sender IS NOT NULL",
        "CREATE INDEX shares_by_member ON shares (group_name, sender, puzzle)"
        " WHERE group_name IS NOT NULL",
        "CREATE INDEX unsorted_shares ON shares (puzzle, grid) WHERE unsorted",
        "CREATE UNIQUE INDEX one_share_a_key ON shares (key, coalesce(group_name, ''))"
        " WHERE group_name IS NULL OR sender IS NULL",
        "CREATE UNIQUE INDEX one_share_an_account"
        " ON shares (account, puzzle, coalesce(group_name, '')) WHERE account IS NOT NULL",
        """CREATE TABLE chats (
            name TEXT PRIMARY KEY,
            marks TEXT NOT NULL,
            pinned INTEGER NOT NULL,
            mixed INTEGER NOT NULL,
            revision INTEGER NOT NULL
        )""",
        """CREATE TABLE members (
            id INTEGER PRIMARY KEY,
            chat TEXT NOT NULL,
            name_hash TEXT,
            marks TEXT NOT NULL,
            pinned INTEGER NOT NULL,
            forgotten INTEGER NOT NULL
        )""",
        "CREATE INDEX members_by_chat ON members (chat)",
        # From here on `group_name` names the crowd of a share or a solve. NULL is the public one.
        "ALTER TABLE solves ADD COLUMN group_name TEXT",
        _name_the_unnamed_chat,
        _give_chats_their_solves,
        # A crowd whose record went to another has its own first solve as its record.
        """UPDATE solves SET trial = 0 WHERE id IN (SELECT min(id) FROM solves
            GROUP BY puzzle, simulated, group_name HAVING min(trial))""",
        "ALTER TABLE solves ADD COLUMN provisional_until TEXT",
        # An unsure solve of the last days can still get more grids from Jetstream.
        """UPDATE solves SET provisional_until =
            strftime('%Y-%m-%dT00:00:00+00:00', '2021-06-19', (puzzle + 3) || ' days')
            WHERE NOT (trial OR replaced OR simulated OR group_name IS NOT NULL)
            AND (coalesce(probability, 0) < 0.99 OR grids_used < 10)""",
        "ALTER TABLE solve_details ADD COLUMN shared_opener TEXT NOT NULL DEFAULT 'null'",
        """CREATE TABLE feeds (
            account TEXT PRIMARY KEY,
            stretches TEXT NOT NULL,
            private INTEGER NOT NULL,
            gone_at TEXT
        )""",
        """CREATE TABLE estimates (
            solve INTEGER PRIMARY KEY REFERENCES solves (id) ON DELETE CASCADE,
            inputs TEXT NOT NULL,
            figures TEXT NOT NULL
        )""",
        # What was estimated from a grid goes with it.
        *(
            f"""CREATE TRIGGER {name} AFTER {event} ON shares BEGIN
                DELETE FROM estimates WHERE solve IN (SELECT id FROM solves
                    WHERE puzzle = old.puzzle AND group_name IS old.group_name);
            END"""
            for name, event in (("forget_estimates", "DELETE"), ("redo_estimates", "UPDATE"))
        ),
    ),
)

-- What each snapshot is, by its position in the log. Its rows stay in the log.
CREATE TABLE snapshots (LIKE heads INCLUDING ALL);
-- The rows of each list's latest snapshot, so that it can be served without the log.
CREATE TABLE latest_rows (LIKE heads INCLUDING ALL);
-- The position of each list's latest snapshot.
CREATE TABLE latest (LIKE heads INCLUDING ALL);

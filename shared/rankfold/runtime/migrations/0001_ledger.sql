-- The ledger, as every service keeps it in its own schema. `json` keeps floats and key order as written.
CREATE TABLE checkpoints (
    community text PRIMARY KEY,
    position bigint NOT NULL,
    fact_id text NOT NULL,
    facts bigint NOT NULL,
    marks json NOT NULL
);

CREATE TABLE heads (community text, key text, value json NOT NULL, PRIMARY KEY (community, key));
CREATE TABLE submissions (LIKE heads INCLUDING ALL);
CREATE TABLE events (LIKE heads INCLUDING ALL);
CREATE TABLE decisions (LIKE heads INCLUDING ALL);
CREATE TABLE answers (LIKE heads INCLUDING ALL);
CREATE TABLE links (LIKE heads INCLUDING ALL);
CREATE TABLE disputes (LIKE heads INCLUDING ALL);
CREATE TABLE players (LIKE heads INCLUDING ALL);

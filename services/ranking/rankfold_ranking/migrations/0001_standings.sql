-- Every list as of the checkpoint, and where each player's points come from. The key is LIST/PLAYER.
CREATE TABLE standings (LIKE heads INCLUDING ALL);
CREATE TABLE breakdowns (LIKE heads INCLUDING ALL);

-- Every list as of the checkpoint. The key is LIST/PLAYER.
CREATE TABLE standings (LIKE heads INCLUDING ALL);

"""Games to ratings: the models, their projection and their scoring."""

"""What the public site and the desk share: their look, their templates and their HTTP manners."""

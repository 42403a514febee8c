"""Tables as people save them: reading, scoring and writing."""

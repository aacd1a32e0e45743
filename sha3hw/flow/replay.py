"""x"""

write_replay = None

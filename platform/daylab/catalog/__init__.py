"""Labs as the site offers them, in immutable versions."""

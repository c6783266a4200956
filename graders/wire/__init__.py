"""What crosses between processes: framed messages that hold plain data only."""

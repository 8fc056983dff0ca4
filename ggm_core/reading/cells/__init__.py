"""What each raw cell holds: a number, a word, or a mark for a missing value."""

"""The student cell. Submitted code can change all of this, so no mark rests on any of it."""

"""Seeded numbers for questions, and the formulas that authors compute with."""

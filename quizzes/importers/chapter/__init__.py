"""Chapters in MyST or Markdown."""

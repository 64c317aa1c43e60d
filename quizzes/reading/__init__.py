"""Read answers as people type them. Nothing here knows whether an answer is right."""

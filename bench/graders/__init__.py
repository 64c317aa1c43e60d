"""One module for each grader that is timed. Each has `prepare(exercise folder, work folder)`,
which returns a function from a batch of sources to their scores, and runs in its own process.
"""

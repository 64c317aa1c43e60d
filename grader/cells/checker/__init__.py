"""The checker cell. It holds the author's tests, solution and mistakes, and computes the mark."""

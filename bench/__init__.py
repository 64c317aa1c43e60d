"""Benchmarks: `./run bench`. Their method is in docs/contributor/speed.md."""

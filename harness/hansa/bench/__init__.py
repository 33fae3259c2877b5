"""Benchmarks. Each section is a module with `measure(scale) -> Iterator[Figure]`."""

"""Benchmarks. Each section is a module with `measure(scale) -> Iterator[Figure]`."""

SECTIONS = {
    "engine": "native playouts, and the engine from Python",
    "referee": "round trips in a real tournament, beside a bare gRPC stream",
}
QUICK = ["engine", "referee"]
"""What `hansa bench` runs when no section is named."""

"""Benchmarks. Each section is a module with `measure(scale) -> Iterator[Figure]`."""

SECTIONS = {
    "store": "reading 100,000 games against 1,000, and the bytes that a game takes",
    "engine": "native playouts, and the engine from Python",
    "referee": "round trips in a real tournament, beside a bare gRPC stream",
}
QUICK = ["engine", "referee"]
"""What `hansa bench` runs when no section is named."""

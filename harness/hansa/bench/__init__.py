"""Benchmarks. Each section is a module with `measure(scale) -> Iterator[Figure]`."""

SECTIONS = {
    "store": "reading 100,000 games against 1,000, and the bytes that a game takes",
    "engine": "native playouts, and the engine from Python",
    "referee": "round trips in a real tournament, beside a bare gRPC stream",
    "clocks": "how late a hung bot is cut off, and 10,000 moves at half of the move time",
    "endurance": "memory and open files over 5,000 games",
    "kills": "kill -9 at 100 random moments, then `hansa resume`",
}
QUICK = ["engine", "referee"]
"""What `hansa bench` runs when no section is named."""

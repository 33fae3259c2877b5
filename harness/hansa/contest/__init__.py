"""Contests: who plays whom (schedules), and where the games run (executors)."""

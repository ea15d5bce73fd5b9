"""NATS, PostgreSQL and the five services as supervised processes on one machine."""

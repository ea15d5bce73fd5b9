"""The contracts between the services, and the runtime that they share."""

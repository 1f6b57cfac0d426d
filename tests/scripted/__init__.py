"""Stand-ins for Bluesky and the NYT: real servers on loopback that misbehave on request."""

"""The lecture as files that need no server: a folder for students, and single pictures for slides."""

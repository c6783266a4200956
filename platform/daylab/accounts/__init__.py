"""People: users, invitations and API tokens."""

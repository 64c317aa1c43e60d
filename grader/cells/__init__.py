"""The programs that run inside cells. The host imports only `messages` and `tokens` from here."""

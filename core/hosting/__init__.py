"""What a server for a team needs: who may come in, and how much memory there is. See docs/hosting.md."""

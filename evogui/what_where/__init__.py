"""What/Where in the app."""

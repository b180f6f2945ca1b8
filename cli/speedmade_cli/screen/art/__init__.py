"""Pictures drawn in character cells. Nothing here is a widget or keeps any state."""

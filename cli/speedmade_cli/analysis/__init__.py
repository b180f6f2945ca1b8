"""An analysis in the reader's language, as plain text."""

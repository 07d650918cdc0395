"""The set-up of a study, the changes to it and their history. Nothing here is a widget."""

"""The lessons: the data and sliders of each. Their words are in templates/lessons."""

"""The figures. Each module is named by its key in `FIGURES`, and has `draw(content)`."""

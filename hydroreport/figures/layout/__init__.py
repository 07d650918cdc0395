"""What every figure is laid out with: subplots, axes, headings, the legend and fitted text."""

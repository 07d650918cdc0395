"""What several figures draw inside their subplots, and how the points are chosen."""

"""The flags: what a reviewer would point out about a study. `finders` lists them."""

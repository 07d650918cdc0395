"""What runs any lesson: experiments, scripts and widgets."""

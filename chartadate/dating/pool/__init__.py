"""From the experts' outputs to one curve over the years."""

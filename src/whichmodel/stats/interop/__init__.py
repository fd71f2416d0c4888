"""statsmodels' fits, in and out: what users pass as a model, and what they get back."""

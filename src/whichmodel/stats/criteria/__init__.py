"""Criteria that weigh a model's fit against its size."""

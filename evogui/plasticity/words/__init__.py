"""Plasticity in words: its introduction, its explanations and the names of its statistics."""

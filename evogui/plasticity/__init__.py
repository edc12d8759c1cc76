"""Plasticity in the app."""

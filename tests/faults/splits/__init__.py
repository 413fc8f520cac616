"""Splitting the network, inside a namespace that the harness makes."""

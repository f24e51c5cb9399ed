"""Challenges and daily deals: the same seat, cards and bots for everyone who takes one up."""

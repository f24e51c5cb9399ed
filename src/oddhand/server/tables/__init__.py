"""A table: its state, the changes that people and clocks make to it, and what each browser is shown."""

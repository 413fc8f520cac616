"""What is kept beside rounds and tables: deadlines, table groups and strategy charts."""

"""Every feature through each door that reaches it, on a small home and a large one."""

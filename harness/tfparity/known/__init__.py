"""Known findings: the file format, looking results up, and `accept`. The shipped files lie here too."""

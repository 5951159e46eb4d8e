"""What people read: the page, JUnit XML, the job summary, bug reports, and comparisons between runs."""

"""What a run stores: records, and the result folder."""

"""Small models, saved by each binding that can and loaded by the others; checkpoints; a few steps of training."""

"""What is known: findings, which people write and which only label; and snapshots, which are generated and decide."""

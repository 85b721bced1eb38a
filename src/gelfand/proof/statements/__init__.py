"""What can be claimed, and how a claim and its proof are stored."""

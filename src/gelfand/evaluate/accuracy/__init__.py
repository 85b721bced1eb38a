"""The error of a computed float: `twins` estimates it, and `rounding` judges by that estimate."""

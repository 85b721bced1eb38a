"""One equation from others: a step, the forms that steps reach, the simplest form, a chain."""

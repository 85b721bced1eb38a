"""Regression and covariance, written in the algebra."""

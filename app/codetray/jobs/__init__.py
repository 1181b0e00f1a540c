"""The job queue: a stored state machine that knows neither Qt nor what a job does."""

"""What every face of Codetray says to the host: typed requests, results, events and errors. No I/O."""

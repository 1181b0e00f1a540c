"""The contract, served in process. `router` dispatches requests, and handlers answer them."""

"""What the extractor for Terraform tells its resolver."""

INPUTS = "<inputs>"  # The step from the call of a module to that module's variables.
OUTPUTS = "outputs"  # The step from another configuration's state to its outputs.
ELSEWHERE = "elsewhere"  # Marks a variable's value that may be meant for another folder, as in `.tfvars`.
PASSED_ON = "passed_on"  # Marks a key deep in a module's argument, which that module may hand to another.

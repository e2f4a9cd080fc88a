"""Reading and writing files. `opening` chooses a reader by the suffix."""

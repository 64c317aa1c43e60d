class SandboxError(Exception):
    """The sandbox itself failed. This is never the fault of the code inside it."""

"""What does this code do? The sandbox, the judge and the API that hidden tests are written in."""

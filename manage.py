#!/usr/bin/env python
from courseapp.cli.main import main

if __name__ == "__main__":
    main()

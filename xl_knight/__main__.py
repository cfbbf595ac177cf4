import sys

from xl_knight.cli import main

if __name__ == "__main__":
    sys.exit(main())

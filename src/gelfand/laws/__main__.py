"""`python -m gelfand.laws` prints the manual's page of laws."""

import sys

from gelfand.laws import laws
from gelfand.laws.manual import page

if __name__ == "__main__":
    sys.stdout.buffer.write(page(laws).encode())

"""`python -m workbench.cli` is `pattern-workbench`."""

import sys

from workbench.cli import main

sys.exit(main())

#!/usr/bin/env python
"""Django's own commands. Run it with the Python that Daylab is installed in."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "daylab.settings")
    execute_from_command_line(sys.argv)

#!/bin/bash
# Prints the Debian packages that $PYTHON lacks for making a venv and building an extension.
"${PYTHON:-python3}" 2>/dev/null <<'EOF' || echo python3-dev python3-venv
import ensurepip, pathlib, sysconfig
assert pathlib.Path(sysconfig.get_path("include"), "Python.h").exists()
EOF

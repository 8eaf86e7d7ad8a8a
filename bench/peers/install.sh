#!/usr/bin/env bash
# Installs the peers from their registries, into this folder.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
npm install --ignore-scripts --no-package-lock --no-audit
python3 -m venv .venv
.venv/bin/pip install --quiet --no-compile --requirement requirements.txt

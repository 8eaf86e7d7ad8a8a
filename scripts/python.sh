#!/usr/bin/env bash
# Runs a command among the pinned Python tools, which it installs on first use.
#   scripts/python.sh lint         ruff and mypy
#   scripts/python.sh COMMAND...   such as python or schemathesis; with none, it only installs
set -euo pipefail

TOOLS=(mypy==2.5.0 prometheus-client==0.27.0 ruff==0.17.8 schemathesis==4.32.5)
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
VENV=$ROOT/.venv

(
  flock 9
  if [[ $(cat "$VENV/installed" 2>/dev/null) != "${TOOLS[*]}" ]]; then
    python3 -m venv --clear "$VENV"
    "$VENV/bin/pip" install --quiet --disable-pip-version-check "${TOOLS[@]}" >&2
    echo "${TOOLS[*]}" >"$VENV/installed"
  fi
) 9<"${BASH_SOURCE[0]}"

export PATH=$VENV/bin:$PATH PYTHONPATH=$ROOT/clients/python/src
if [[ ${1:-} == lint ]]; then
  cd "$ROOT"
  export RUFF_NO_CACHE=true
  ruff check --config clients/python/pyproject.toml clients bench scripts training
  ruff format --check --config clients/python/pyproject.toml clients/python training
  mypy --strict --cache-dir "$VENV/mypy-cache" clients/python/src
  # PyTorch is too large to install for its types, so what the scripts take from it is unchecked.
  for script in training/*/*.py; do
    mypy --strict --ignore-missing-imports --allow-subclassing-any --no-warn-return-any \
      --allow-untyped-decorators --cache-dir "$VENV/mypy-cache" "$script"
  done
else
  exec "$@"
fi

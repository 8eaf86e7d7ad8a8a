# No Qdrant server is packaged, so this is its real engine behind a small REST shim.
PORT=$((BASE_PORT + 20))

install_server() { pip_install qdrant-edge-py==0.9.0; }

run_server() { become "$PREFIX/python/bin/python" "$SCRIPTS/qdrant_shim.py" "$PORT" "$DATA"; }

is_ready() { answers /; }

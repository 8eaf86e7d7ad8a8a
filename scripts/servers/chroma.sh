PORT=$((BASE_PORT + 21))

install_server() { pip_install chromadb==1.5.9; }

run_server() {
  export ANONYMIZED_TELEMETRY=False
  become "$PREFIX/python/bin/chroma" run --host 127.0.0.1 --port "$PORT" --path "$DATA/data"
}

is_ready() { answers /api/v2/heartbeat; }

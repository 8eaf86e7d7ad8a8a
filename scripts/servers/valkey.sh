# Also speaks TLS, on the next port.
PORT=$((BASE_PORT + 1))

install_server() { conda_install valkey-server=9.1.0; }

run_server() {
  make_certificate
  become "$PREFIX/bin/valkey-server" --bind 127.0.0.1 --port "$PORT" --save '' \
    --maxmemory-policy noeviction --tls-port $((PORT + 1)) --tls-auth-clients no \
    --tls-cert-file "$TLS/certificate.pem" --tls-key-file "$TLS/key.pem"
}

is_ready() { accepts "$PORT"; }

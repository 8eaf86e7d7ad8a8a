# The role `postgres` needs no password; any other role needs one, and TLS.
PORT=$BASE_PORT
STOP_SIGNAL=INT

install_server() { conda_install postgresql=18 pgvector=0.8.1; }

run_server() {
  make_certificate
  if [[ ! -f ready ]]; then
    rm -rf cluster
    "${UNPRIVILEGED[@]}" "$PREFIX/bin/initdb" --pgdata cluster --username postgres --auth trust \
      --encoding UTF8 --locale C.UTF-8 --no-sync
    printf '%s\n' 'host all postgres 127.0.0.1/32 trust' \
      'hostssl all all 127.0.0.1/32 scram-sha-256' >cluster/pg_hba.conf
    touch ready
  fi
  # A killed server that nobody has reaped would still seem to hold this.
  rm -f cluster/postmaster.pid
  become "${UNPRIVILEGED[@]}" "$PREFIX/bin/postgres" -D cluster -p "$PORT" \
    -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_connections=200 \
    -c shared_buffers=256MB -c dynamic_shared_memory_type=mmap \
    -c ssl=on -c "ssl_cert_file=$TLS/certificate.pem" -c "ssl_key_file=$TLS/key.pem"
}

is_ready() { "$PREFIX/bin/pg_isready" --host 127.0.0.1 --port "$PORT" --username postgres; }

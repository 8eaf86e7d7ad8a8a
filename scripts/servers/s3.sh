# SeaweedFS. It also takes the next three ports, and each of the four plus 10,000.
PORT=$((BASE_PORT + 30))

install_server() { conda_install seaweedfs=4.18; }

run_server() {
  cat >identities.json <<'JSON'
{"identities": [{"name": "test", "actions": ["Admin", "Read", "Write", "List"],
  "credentials": [{"accessKey": "test", "secretKey": "testsecret"}]}]}
JSON
  become "$PREFIX/bin/weed" server "-dir=$DATA" -ip=127.0.0.1 -ip.bind=127.0.0.1 \
    -master.port=$((PORT + 1)) -master.telemetry=false -master.volumeSizeLimitMB=64 \
    -volume.port=$((PORT + 2)) -volume.max=1000 -volume.preStopSeconds=0 \
    -filer.port=$((PORT + 3)) -s3 "-s3.port=$PORT" -s3.port.iceberg=0 -s3.config=identities.json
}

is_ready() { answers /healthz; }

# A clean stop takes half a minute.
STOP_SIGNAL=KILL

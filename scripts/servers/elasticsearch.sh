# Elastic's integration-test distribution: the real server, without most optional modules.
PORT=$((BASE_PORT + 12))
DISTRIBUTION=$PREFIX/elasticsearch-9.1.4

install_server() {
  conda_install openjdk=21
  maven_download org.elasticsearch.distribution.integ-test-zip:elasticsearch:9.1.4:zip
  unzip -q "$PREFIX/elasticsearch-9.1.4.zip" -d "$PREFIX"
  chmod -R a+rX "$DISTRIBUTION"
}

run_server() {
  rm -rf config
  cp -r "$DISTRIBUTION/config" config
  sed -i -E '/Xlog|UseG1GC|HeapDump|ErrorFile/d' config/jvm.options
  ((EUID)) || chown -R nobody config
  export ES_JAVA_HOME=$PREFIX/lib/jvm ES_PATH_CONF=$DATA/config ES_JAVA_OPTS=${JVM_OPTIONS[*]}
  become "${UNPRIVILEGED[@]}" "$DISTRIBUTION/bin/elasticsearch" -Ediscovery.type=single-node \
    -Enetwork.host=127.0.0.1 "-Ehttp.port=$PORT" -Etransport.port=$((PORT + 1)) \
    "-Epath.data=$DATA/data" "-Epath.logs=$DATA/logs" -Expack.security.enabled=false \
    -Ecluster.routing.allocation.disk.threshold_enabled=false
}

is_ready() { answers '/_cluster/health?wait_for_status=yellow&timeout=1s'; }

# `opensearch` is one node; `opensearch-a` and `opensearch-b` form a cluster that `a` manages.
case $NAME in
  opensearch-a) PORT=$((BASE_PORT + 50)) ;;
  opensearch-b) PORT=$((BASE_PORT + 52)) ;;
  *) PORT=$((BASE_PORT + 10)) ;;
esac
DISTRIBUTION=$PREFIX/libexec/opensearch
export OPENSEARCH_JAVA_HOME=$PREFIX/lib/jvm

install_server() {
  conda_install opensearch=3.5.0 openjdk=21
  maven_download org.opensearch.plugin:opensearch-knn:3.5.0.0:zip
  mkdir -p "$DISTRIBUTION/plugins"
  "$DISTRIBUTION/bin/opensearch-plugin" install --batch "file://$PREFIX/opensearch-knn-3.5.0.0.zip"
  chmod -R a+rX "$DISTRIBUTION"
}

run_server() {
  local discovery=(-Ediscovery.type=single-node)
  [[ $NAME == opensearch ]] || discovery=(
    "-Ediscovery.seed_hosts=127.0.0.1:$((BASE_PORT + 51)),127.0.0.1:$((BASE_PORT + 53))"
    -Ecluster.initial_cluster_manager_nodes=opensearch-a
  )
  [[ $NAME != opensearch-b ]] || discovery+=(-Enode.roles=data)
  rm -rf config
  cp -r "$DISTRIBUTION/config" config
  sed -i -E '/Xlog|UseG1GC|XX:G1|InitiatingHeap|HeapDump|ErrorFile/d' config/jvm.options
  ((EUID)) || chown -R nobody config
  export OPENSEARCH_PATH_CONF=$DATA/config OPENSEARCH_JAVA_OPTS=${JVM_OPTIONS[*]}
  become "${UNPRIVILEGED[@]}" "$DISTRIBUTION/bin/opensearch" "-Enode.name=$NAME" "${discovery[@]}" \
    -Enetwork.host=127.0.0.1 "-Ehttp.port=$PORT" -Etransport.port=$((PORT + 1)) \
    "-Epath.data=$DATA/data" "-Epath.logs=$DATA/logs" \
    -Ecluster.routing.allocation.disk.threshold_enabled=false
}

is_ready() { answers '/_cluster/health?wait_for_status=yellow&timeout=1s'; }

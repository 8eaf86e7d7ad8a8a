# llama.cpp with SmolLM2-135M, as the model `smol`. It proves the protocol and knows no Korean.
PORT=$((BASE_PORT + 40))

install_server() {
  conda_install 'llama.cpp=9222=cpu*'
  pip_install gguf==0.19.0 safetensors==0.8.0 huggingface_hub==2.8.0
  HF_HUB_DISABLE_TELEMETRY=1 "$PREFIX/python/bin/python" "$SCRIPTS/make_gguf.py" "$PREFIX/smol.gguf"
}

run_server() {
  # With its Jinja templates on, the server ignores `json_object`.
  become "$PREFIX/bin/llama-server" --model "$PREFIX/smol.gguf" --alias smol --ctx-size 4096 \
    --parallel 1 --threads 1 --no-jinja --host 127.0.0.1 --port "$PORT" --offline --no-ui
}

is_ready() { answers /health; }

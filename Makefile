# `make demo` and `make test` set up all that they need, inside this folder.

BIN := .venv/bin
UV := $(or $(shell command -v uv 2>/dev/null),.tools/bin/uv)
# The generator must be no newer than the oldest grpcio and protobuf in pyproject.toml.
PROTOC := $(UV) tool run --quiet --python $(BIN)/python --from grpcio-tools==1.74.0 python -m grpc_tools.protoc

.PHONY: proto

proto:
	$(PROTOC) -Iproto --python_out=harness --pyi_out=harness proto/hansa/v1/*.proto

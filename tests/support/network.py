"""Loopback helpers for tests of the worlds' server."""

import socket

import httpx

client = httpx.Client(verify=False, trust_env=False)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]

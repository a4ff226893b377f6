"""The bundled domains, written against the public API as a user's would be."""

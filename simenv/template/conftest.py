"""With this file here, pytest lets the tests import the modules beside it."""

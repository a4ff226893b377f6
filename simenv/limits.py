"""The sizes past which input is refused. docs/limits.md lists them."""

FILE_BYTES = 5_000_000
LABELS_BYTES = 200_000_000
NESTING = 50
YAML_VALUES = 500_000  # counted after aliases are expanded
ARGUMENT_BYTES = 1_000_000
MESSAGE_CHARS = 100_000
SQL_SECONDS = 5.0
SQL_ROWS = 1_000_000
SQL_VALUE_BYTES = 50_000_000
DURATION_DAYS = 36_500

"""Files, tables and other libraries."""

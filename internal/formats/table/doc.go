// Package table reads and saves tables and logs: CSV, Excel, NumPy and JSON files.
package table

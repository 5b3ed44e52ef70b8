// Package formats reads and writes other tools' files, to and from plain data: tables, logs,
// evidence, networks and POMDPs. A file's extension decides its format. docs/files.md says what
// is read, written and refused.
package formats

// Package formats writes files safely. Its subpackages read and write the formats of other tools, to and from plain data.
// A file's extension decides its format. docs/files.md says what is read, written and refused.
package formats

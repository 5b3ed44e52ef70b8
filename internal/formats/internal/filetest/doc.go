// Package filetest has what the tests of the formats share.
package filetest

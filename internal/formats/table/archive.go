// Zip archives, which .npz and .xlsx files are.

package table

import (
	"archive/zip"
	"bytes"

	"sdc/internal/formats/dense"
	"sdc/internal/formats/internal/textio"
	"sdc/internal/source"
)

// readArchive refuses one that unpacks to too much, by its index. The reader holds each member to the size given there.
func readArchive(open source.Opener, path string) (*zip.Reader, error) {
	const mostBytes = 8 * dense.MaxEntries
	packed, err := open.Bytes(path)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(packed), int64(len(packed)))
	if err != nil {
		return nil, textio.Errorf(path, "this is no %s file, or it is damaged or has a password", source.Extension(path))
	}
	size := 0.0
	for _, member := range archive.File {
		size += float64(member.UncompressedSize64)
	}
	if size > mostBytes {
		return nil, textio.Errorf(path, "it unpacks to more than the limit of 1 GB")
	}
	return archive, nil
}

// unpack returns the contents of a member, once its size and checksum are checked.
func unpack(path string, member *zip.File) ([]byte, error) {
	from, err := member.Open()
	if err != nil {
		return nil, damagedPart(path, member.Name, err)
	}
	defer from.Close()
	contents := bytes.NewBuffer(make([]byte, 0, member.UncompressedSize64+bytes.MinRead))
	if _, err := contents.ReadFrom(from); err != nil {
		return nil, damagedPart(path, member.Name, err)
	}
	return contents.Bytes(), nil
}

func damagedPart(path, part string, why error) error {
	return textio.Errorf(path, "its part %s is damaged: %v", textio.Shown(part), why)
}

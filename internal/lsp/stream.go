package lsp

// This file keeps a malformed message from ending the connection.

import (
	"context"
	"encoding/json"

	"go.lsp.dev/jsonrpc2"
)

// A frameStream is a stream that also gives each message's bytes, as that of jsonrpc2.NewStream does.
type frameStream interface {
	jsonrpc2.Stream
	ReadFrame(ctx context.Context) ([]byte, int64, error)
}

// A tolerantStream answers each malformed message with an error, and reads on. A malformed header still ends it,
// since nothing then says where the next message starts.
type tolerantStream struct {
	jsonrpc2.Stream
	frames frameStream
}

func tolerant(stream jsonrpc2.Stream) jsonrpc2.Stream {
	return tolerantStream{stream, stream.(frameStream)}
}

func (s tolerantStream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		frame, size, err := s.frames.ReadFrame(ctx)
		if err != nil {
			return nil, 0, err
		}
		fault := jsonrpc2.ErrParse
		if json.Valid(frame) {
			message, err := jsonrpc2.DecodeMessage(frame)
			if err == nil {
				return message, size, nil
			}
			fault = jsonrpc2.ErrInvalidRequest
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, fault)); err != nil {
			return nil, 0, err
		}
	}
}

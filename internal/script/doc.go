// Package script runs .sd scripts and returns their results. Commands, editors and web pages only present them.
//
// A Session holds what has been declared so far, and is for one goroutine at a time:
//
//	session := script.NewSession(script.Options{})
//	program, err := session.Load(ctx, file)      // parse and type-check; nothing runs
//	err = session.Run(ctx, program, present)     // present gets each Result
//	result, err := session.Eval(ctx, expression) // as if printed after the script
//
// Errors are a *source.Error, source.Errors, or the context's error.
package script

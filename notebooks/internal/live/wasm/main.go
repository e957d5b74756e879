//go:build js

// Wasm is the program in a live page's Web Worker. It joins package worker to the browser.
package main

import (
	"syscall/js"

	"queenslab/notebooks/internal/live/worker"
)

func main() {
	w := worker.New(func(message string) { js.Global().Call("postMessage", message) })
	js.Global().Set("onmessage", js.FuncOf(func(_ js.Value, event []js.Value) any {
		w.Take(event[0].Get("data").String())
		return nil
	}))
	js.Global().Call("postMessage", `{"ready": true}`)
	select {}
}

//go:build js

// Wasm is the program in a live page's Web Worker. It joins package worker to the browser.
package main

import (
	"syscall/js"

	"queenslab/notebooks/internal/live/worker"
)

// page reaches the page's script, and the file system of disk.js.
type page struct{}

func (page) Post(json string) { js.Global().Call("postMessage", json) }

func (page) SetFilesAside() (bringBack func()) {
	disk := js.Global().Get("disk")
	disk.Call("setAside")
	return func() { disk.Call("bringBack") }
}

func main() {
	w := worker.New(page{})
	js.Global().Set("onmessage", js.FuncOf(func(_ js.Value, event []js.Value) any {
		w.Take(event[0].Get("data").String())
		return nil
	}))
	js.Global().Call("postMessage", `{"ready": true}`)
	select {}
}
